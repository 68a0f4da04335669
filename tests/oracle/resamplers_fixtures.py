"""What imbalanced-learn keeps or makes, and what scikit-learn's kNN scores, on tie-free data."""

import warnings
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

import fixture
from pipelines import build, parse_pipeline

SEEDS = 100
KINDS = ["all", "mode"]

DETERMINISTIC = [
    "tomek_links",
    *(
        f"{name}(n_neighbors={k}, kind_sel={kind})"
        for name, k, kind in product(["enn", "repeated_enn", "all_knn"], [1, 3, 6], KINDS)
    ),
    "repeated_enn(n_neighbors=5, max_iter=2)",
    "all_knn(n_neighbors=6, allow_minority=true)",
    *(f"neighbourhood_cleaning(n_neighbors={k})" for k in [1, 3, 8]),
    "neighbourhood_cleaning(threshold_cleaning=3)",
    *(f"near_miss(version={v}, n_neighbors={k})" for v, k in product([1, 2, 3], [1, 6])),
    "near_miss(version=3, n_neighbors_ver3=1)",
]

RANDOM = [
    ("two", "random_over"),
    ("three", "smote(k_neighbors=3)"),
    ("three", "borderline_smote"),
    ("two", "borderline_smote(kind=borderline-2, m_neighbors=5)"),
    ("coded", "smotenc(categorical=[1])"),
    ("two", "svm_smote(out_step=1)"),
    ("two", "kmeans_smote(cluster_balance_threshold=0.2)"),
    ("two", "adasyn"),
    ("three", "random_under"),
    ("two", "random_under(replacement=true)"),
    ("sorted", "condensed_nn(n_neighbors=3, n_seeds_S=2)"),
    ("three", "one_sided_selection(n_neighbors=3, n_seeds_S=4)"),
    ("two", "instance_hardness(estimator=logistic_regression)"),
    ("three", "cluster_centroids"),
    ("two", "cluster_centroids(voting=hard)"),
    ("two", "cluster_centroids(estimator=minibatch_kmeans, voting=hard)"),
    ("two", "smote_enn"),
    ("three", "smote_tomek"),
]

KNN = [
    f"knn(n_neighbors={k}, p={p}, weights={weights})"
    for k, p, weights in [
        (1, 2, "uniform"),
        (6, 2, "distance"),
        (50, 2, "uniform"),
        (7, 0, "distance"),
        (7, 1, "distance"),
        (9, 3, "distance"),
        (20, 19, "distance"),
    ]
]

Table = tuple[np.ndarray, np.ndarray]


def tables() -> dict[str, Table]:
    coded, labels = fixture.blobs([150, 30], 4, 1.2, seed=3)
    coded[:, 0] = coded[:, 0].round()
    x, y = fixture.blobs([150, 30], 4, 1.2, seed=1)
    # The peer's condensing takes row numbers for places within the class, and so skips some rows.
    # The two agree when the class comes first.
    order = np.argsort(y, kind="stable")
    return {
        "two": (x, y),
        "sorted": (x[order], y[order]),
        "three": fixture.blobs([90, 50, 20], 3, 2.2, seed=2),
        "coded": (coded, labels),
    }


def kept_rows(text: str, table: Table) -> np.ndarray:
    sampler = build(parse_pipeline(f"{text} | knn")[0], 0)
    _, y = sampler.fit_resample(fixture.standardised(table[0]), table[1])
    if set(y) != set(table[1]):
        raise ValueError(f"{text} empties a class, which cimbal does not: choose another case")
    return np.sort(sampler.sample_indices_)


def moments(text: str, table: Table, seed: int) -> np.ndarray:
    """For each class of the output: its size, then each column's mean and mean square."""
    name, params = parse_pipeline(f"{text} | knn")[0]
    params.pop("categorical", None)  # the peer's is always the first column
    x, y = build((name, params), seed).fit_resample(fixture.standardised(table[0]), table[1])
    x = x * table[0].std(axis=0) + table[0].mean(axis=0)
    parts = (x[y == c] for c in np.unique(y))
    return np.concatenate([[len(p), *p.mean(axis=0), *(p * p).mean(axis=0)] for p in parts])


def main() -> None:
    data = tables()
    entries: dict[str, ArrayLike] = {}
    for name, (x, y) in data.items():
        entries |= {f"{name}.x": x, f"{name}.y": y}
    for i, text in enumerate(DETERMINISTIC):
        entries[f"exact.{i}"] = text
        for name in ["two", "three"]:
            entries[f"exact.{i}.{name}"] = kept_rows(text, data[name])
    entries["seeds"] = SEEDS
    for i, (name, text) in enumerate(RANDOM):
        runs = np.array([moments(text, data[name], seed) for seed in range(SEEDS)])
        entries |= {f"random.{i}": text, f"random.{i}.data": name}
        entries |= {f"random.{i}.mean": runs.mean(axis=0), f"random.{i}.sd": runs.std(axis=0)}
    x, y = data["three"]
    queries = np.vstack([fixture.blobs([8, 8, 8], 3, 2.2, seed=4)[0], x[:2]])
    entries["queries"] = queries
    for i, text in enumerate(KNN):
        model = build(parse_pipeline(text)[1], 0).fit(fixture.standardised(x), y)
        entries[f"knn.{i}"] = text
        entries[f"knn.{i}.scores"] = model.predict_proba(fixture.standardised(queries, x))
    fixture.write("resamplers", entries, digits=7)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The number of the samples")  # NearMiss-3 falls short
    main()
