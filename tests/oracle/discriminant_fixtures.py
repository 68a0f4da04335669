"""scikit-learn's discriminant analyses and SciPy's t densities, for tests/test_discriminant.c."""

import numpy as np
from scipy.stats import multivariate_t
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from fixture import blobs, standardised, write


def main() -> None:
    x, y = blobs([30, 12, 8], 3, 1.0, 4)
    z = standardised(x)
    shares = np.bincount(y) / len(y)
    own = [np.cov(z[y == k].T, bias=True) for k in range(3)]
    pooled = np.average(own, axis=0, weights=shares)
    joint = np.empty((len(y), 3))
    for k, count in enumerate(np.bincount(y)):
        scatter = (count * own[k] + 6 * pooled) / (count + 6) + 0.1 * np.eye(3)
        joint[:, k] = shares[k] * multivariate_t(z[y == k].mean(axis=0), scatter, df=4).pdf(z)
    linear = LinearDiscriminantAnalysis(solver="lsqr").fit(z, y)
    entries = {
        "rows.x": x,
        "rows.y": y,
        "0.pipeline": "discriminant(pooling=2, ridge=0.1, tail=4)",
        "0.scores": joint / joint.sum(axis=1, keepdims=True),
        "1.pipeline": "discriminant(pooling=1e9, ridge=1e-9, tail=1e9)",
        "1.scores": linear.predict_proba(z),
    }
    write("discriminant", entries, digits=6)


if __name__ == "__main__":
    main()
