"""Scores of scikit-learn's and imbalanced-learn's tree models, for tests/test_trees.c."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier
from numpy.typing import ArrayLike
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier

import fixture

SETS = {"two": (150, 50), "three": (100, 60, 40)}
COLUMNS = 4
TEST_ROWS = 30
EXACT = 1e-5
FOREST_TREES = 4000
# Four standard errors of the difference between two means of that many shares.
IN_DISTRIBUTION = 4 * 0.5 * (2 / FOREST_TREES) ** 0.5


class Case(NamedTuple):
    pipeline: str
    peer: Any
    tolerance: float = EXACT
    weighted: bool = False


def spell(name: str, **params: object) -> str:
    words = (f"{key}={str(value).lower()}" for key, value in params.items())
    return f"{name}({', '.join(words)})"


def single_trees() -> Iterator[Case]:
    settings: list[tuple[dict[str, object], bool]] = [
        ({"max_depth": 2}, False),
        ({"min_samples_leaf": 19, "class_weight": "balanced"}, False),
        ({"min_samples_split": 70}, True),
        ({"max_depth": 3, "min_samples_leaf": 14}, True),
    ]
    for criterion in ("gini", "entropy"):
        for params, weighted in settings:
            peer = DecisionTreeClassifier(criterion=criterion, **params)
            yield Case(spell("decision_tree", criterion=criterion, **params), peer, EXACT, weighted)


def boosters(classes: int) -> Iterator[Case]:
    yield Case("adaboost", AdaBoostClassifier())
    deeper = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=2), n_estimators=6, learning_rate=0.5
    )
    yield Case("adaboost(max_depth=2, n_estimators=6, learning_rate=0.5)", deeper, EXACT, True)
    # The histogram booster does not scale its steps by (K - 1) / K.
    rate = 0.1 * (classes - 1) / classes if classes > 2 else 0.1
    shapes: list[tuple[dict[str, object], bool]] = [
        ({"max_depth": 3, "max_leaf_nodes": None, "min_samples_leaf": 12}, True),
        (
            {
                "max_depth": None,
                "max_leaf_nodes": 5,
                "min_samples_leaf": 15,
                "l2_regularization": 2,
            },
            False,
        ),
    ]
    for params, weighted in shapes:
        peer = HistGradientBoostingClassifier(max_iter=15, learning_rate=rate, **params)
        yield Case(spell("gradient_boosting", n_estimators=15, **params), peer, EXACT, weighted)


def forests() -> Iterator[Case]:
    settings: list[tuple[str, Any, dict[str, object]]] = [
        ("random_forest", RandomForestClassifier, {}),
        (
            "random_forest",
            RandomForestClassifier,
            {"class_weight": "balanced_subsample", "min_samples_leaf": 8},
        ),
        (
            "random_forest",
            RandomForestClassifier,
            {"bootstrap": False, "criterion": "entropy", "max_features": 0.25},
        ),
        ("extra_trees", ExtraTreesClassifier, {}),
        ("balanced_forest", BalancedRandomForestClassifier, {}),
    ]
    for name, model, params in settings:
        pipeline = spell(name, n_estimators=FOREST_TREES, **params)
        yield Case(pipeline, model(n_estimators=FOREST_TREES, **params), IN_DISTRIBUTION)


def main() -> None:
    entries: dict[str, ArrayLike] = {}
    number = 0
    for name, counts in SETS.items():
        # Few enough values that each gets a bin, and test rows that never lie on a threshold.
        x, y = fixture.blobs(counts, COLUMNS, gap=1.0, seed=len(counts))
        x = (x * 25).round()
        test = (
            fixture.blobs([TEST_ROWS // 2] * 2, COLUMNS, gap=1.5, seed=9)[0] * 25
        ).round() + 0.25
        weights = np.random.default_rng(4).uniform(0.2, 3, len(y)).round(3)
        entries |= {
            f"{name}.x": x,
            f"{name}.y": y,
            f"{name}.weights": weights,
            f"{name}.test": test,
        }
        for case in (*single_trees(), *boosters(len(counts)), *forests()):
            seeds = range(5 if case.tolerance == EXACT else 1)
            scores = [
                case.peer.set_params(random_state=seed)
                .fit(x, y, sample_weight=weights if case.weighted else None)
                .predict_proba(test)
                for seed in seeds
            ]
            if np.ptp(scores, axis=0).max() > 1e-9:
                raise ValueError(f"a tie between columns decides {case.pipeline} on {name}")
            entries |= {
                f"{number}.pipeline": case.pipeline,
                f"{number}.data": name,
                f"{number}.weighted": case.weighted,
                f"{number}.tolerance": case.tolerance,
                f"{number}.scores": scores[0].round(6),
            }
            number += 1
    fixture.write("trees", entries | {"cases": number})


if __name__ == "__main__":
    main()
