"""scikit-learn's converged scores for svm, linear_svm and logistic_regression."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

import fixture

TABLES = {"two": ((90, 30), 4), "three": ((50, 30, 20), 3), "wide": ((40, 20), 27)}
SCORED_ROWS = 20


def svm_cases() -> list[tuple[str, str, Any]]:
    kernels: dict[str, dict[str, Any]] = {
        "kernel=rbf": {},
        "C=30, gamma=value, gamma_value=0.7": {"C": 30, "gamma": 0.7},
        "kernel=linear, C=5": {"kernel": "linear", "C": 5},
        "kernel=poly, degree=3, coef0=0.5, gamma=auto": {
            "kernel": "poly",
            "coef0": 0.5,
            "gamma": "auto",
        },
        "kernel=sigmoid, gamma=value, gamma_value=0.02, coef0=-0.5": {
            "kernel": "sigmoid",
            "gamma": 0.02,
            "coef0": -0.5,
        },
        "class_weight=balanced": {"class_weight": "balanced"},
    }
    return [
        (table, f"svm({text}, tol=1e-6, solver={solver})", SVC(tol=1e-8, break_ties=True, **given))
        for text, given in kernels.items()
        for table in ("two", "three")
        for solver in ("smo", "libsvm")
    ] + [("two+weights", "svm(tol=1e-6)", SVC(tol=1e-8)), ("wide", "svm(tol=1e-6)", SVC(tol=1e-8))]


def linear_cases() -> list[tuple[str, str, Any]]:
    def logistic(**given: Any) -> LogisticRegression:
        solver = "saga" if given.get("l1_ratio") else "lbfgs"
        return LogisticRegression(solver=solver, tol=1e-12, max_iter=10**6, random_state=0, **given)

    def hinge(**given: Any) -> LinearSVC:
        return LinearSVC(dual=False, tol=1e-10, max_iter=10**6, random_state=0, **given)

    exact = "tol=1e-9, max_iter=5000"
    peers = {
        f"logistic_regression({exact})": logistic(),
        f"logistic_regression(penalty=l1, C=0.3, {exact})": logistic(l1_ratio=1, C=0.3),
        f"logistic_regression(penalty=elasticnet, l1_ratio=0.3, {exact})": logistic(l1_ratio=0.3),
        f"logistic_regression(C=20, class_weight=balanced, {exact})": logistic(
            C=20, class_weight="balanced"
        ),
        f"linear_svm(C=2, {exact})": hinge(C=2),
        f"linear_svm(penalty=l1, C=0.1, {exact})": hinge(penalty="l1", C=0.1),
    }
    free = f"logistic_regression(penalty=none, {exact})"
    return [
        *((table, text, peer) for text, peer in peers.items() for table in TABLES),
        *((table, free, logistic(C=np.inf)) for table in ("two", "three")),
        ("two+weights", f"logistic_regression({exact})", logistic()),
        ("three+weights", f"logistic_regression({exact})", logistic()),
        ("two+weights", f"linear_svm({exact})", hinge()),
    ]


def expected(peer: Any, x: np.ndarray) -> dict[str, ArrayLike]:
    margins = peer.decision_function(x[:SCORED_ROWS])
    if isinstance(peer, SVC) and margins.ndim == 2:
        return {"decisions": peer.predict(x)}
    if margins.ndim == 2:
        return {"scores": softmax(margins, axis=1).ravel()}
    scores = {"scores": np.column_stack([expit(-margins), expit(margins)]).ravel()}
    return scores | ({"support": np.sort(peer.support_)} if isinstance(peer, SVC) else {})


def main() -> None:
    entries: dict[str, ArrayLike] = {}
    tables = {}
    for seed, (name, (counts, columns)) in enumerate(TABLES.items()):
        x, y = fixture.blobs(counts, columns, 1.2, seed)
        weights = np.resize([0.5, 1.5], len(y))
        tables[name] = x, y, weights
        entries |= {f"{name}.x": x, f"{name}.y": y, f"{name}.weights": weights}
    cases = svm_cases() + linear_cases()
    for number, (table, text, peer) in enumerate(cases):
        name, _, weighted = table.partition("+")
        x, y, weights = tables[name]
        x = fixture.standardised(x)
        peer.fit(x, y, sample_weight=weights if weighted else None)
        case = {"table": name, "weighted": bool(weighted), "pipeline": text, **expected(peer, x)}
        entries |= {f"{number}.{key}": value for key, value in case.items()}
    fixture.write("linear", entries | {"cases": len(cases)}, digits=6)


if __name__ == "__main__":
    main()
