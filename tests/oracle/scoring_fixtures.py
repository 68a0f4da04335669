"""scikit-learn's metrics, folds and logistic fits, for tests/test_scoring.c."""

import numpy as np
from imblearn.metrics import geometric_mean_score
from numpy.typing import ArrayLike
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from fixture import write

ROWS = 60


def metric_entries(classes: int) -> dict[str, ArrayLike]:
    random = np.random.default_rng(classes)
    truth = random.choice(classes, ROWS, p=[0.7, 0.3] if classes == 2 else [0.6, 0.25, 0.15])
    # Few distinct scores, so that there are ties.
    scores = random.integers(1, 5, (ROWS, classes)) + 1.0 * np.eye(classes)[truth]
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    weights = random.integers(1, 9, ROWS) / 4
    decided = {"y_true": truth, "y_pred": predicted, "sample_weight": weights}
    mean = "binary" if classes == 2 else "macro"
    ranked = (truth, scores[:, 1]) if classes == 2 else (np.eye(classes)[truth], scores)
    entries = {
        "truth": truth,
        "predicted": predicted,
        "probabilities": scores,
        "weights": weights,
        "gmean": geometric_mean_score(**decided),
        "recall": metrics.recall_score(**decided, average=mean),
        "precision": metrics.precision_score(**decided, average=mean),
        "f1": metrics.f1_score(**decided, average=mean),
        "f2": metrics.fbeta_score(**decided, beta=2, average=mean),
        "balanced_accuracy": metrics.balanced_accuracy_score(**decided),
        "mcc": metrics.matthews_corrcoef(**decided),
        "roc_auc": metrics.roc_auc_score(*ranked, sample_weight=weights),
        "average_precision": metrics.average_precision_score(*ranked, sample_weight=weights),
    }
    return {f"metrics{classes}.{name}": value for name, value in entries.items()}


def fold_entries(case: int, counts: list[int]) -> dict[str, ArrayLike]:
    labels = np.random.default_rng(case).permutation(np.repeat(range(len(counts)), counts))
    folds = np.zeros(len(labels))
    for fold, (_, test) in enumerate(StratifiedKFold(5).split(labels, labels)):
        folds[test] = fold
    return {f"folds{case}.labels": labels, f"folds{case}.folds": folds}


def calibration_entries() -> dict[str, ArrayLike]:
    """Each row is given twice, once with each label, at the weights of its softened target."""
    random = np.random.default_rng(5)
    y = (random.random(ROWS) < 0.25).astype(int)
    logits = (random.normal(size=ROWS) + 1.5 * y - 2).round(3)
    counts = np.bincount(y)
    doubt = (0.5 * counts / (counts + 2)).min() / counts[y]
    fit = LogisticRegression(C=np.inf, tol=1e-10).fit(
        np.r_[logits, logits][:, None], np.r_[y, 1 - y], sample_weight=np.r_[1 - doubt, doubt]
    )
    return {"platt.y": y, "platt.logits": logits, "platt.fit": np.r_[fit.coef_[0], fit.intercept_]}


def main() -> None:
    entries = metric_entries(2) | metric_entries(3) | calibration_entries()
    for case, counts in enumerate([[43, 7], [8, 54], [21, 13, 9]]):
        entries |= fold_entries(case, counts)
    write("scoring", entries)


if __name__ == "__main__":
    main()
