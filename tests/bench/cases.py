"""The cases of `make bench`. Components come from the registry, so a new one is timed too."""

from collections.abc import Iterator
from dataclasses import dataclass

from common import BUILD, run, setting

SHAPES = [(rows, columns) for rows in (300, 5_000, 100_000) for columns in (8, 60)]

# Parameters that take another path than the defaults do.
VARIANTS = {
    "kmeans_smote": ["cluster_balance_threshold=0.1"],  # the peer fails at the default
    "near_miss": ["version=2"],
    "knn": ["p=1", "p=3"],
    "svm": ["kernel=linear, class_weight=balanced"],
    "logistic_regression": ["penalty=l1"],
    "gradient_boosting": ["max_depth=6"],
}

# These take many seconds at 100,000 rows, on wide tables or on all. Unless FULL is set, their
# largest tables are cut, so that the whole run stays short.
CUT_ROWS = 20_000
COSTLY = {"svm", "svm_smote", "cluster_centroids", "mm_ensemble"}
COSTLY_IF_WIDE = {
    "tomek_links", "enn", "repeated_enn", "all_knn", "condensed_nn", "one_sided_selection",
    "neighbourhood_cleaning", "instance_hardness", "smote_enn", "smote_tomek",
    "evolutionary_under", "lmnn", "ml_ensemble", "mu_ensemble",
}  # fmt: skip

ACCELERATED = {"random_forest", "extra_trees", "svm", "knn"}
PREDICTORS = "random_forest", "gradient_boosting", "svm", "knn", "logistic_regression"


@dataclass(frozen=True)
class Case:
    job: str
    pipeline: str
    rows: int
    columns: int
    peers: tuple[str, ...] = ("standard",)
    goal: float = 1

    @property
    def name(self) -> str:
        shape = f"{self.rows}x{self.columns}" if self.job != "optimize" else ""
        return " ".join(filter(None, (self.job, self.pipeline, shape)))


def native_peers(name: str) -> tuple[str, ...]:
    """The peers of a component, the likely fastest first."""
    if name == "gradient_boosting":
        return ("lightgbm",)
    return ("intel", "standard") if name in ACCELERATED else ("standard",)


def component_cases(name: str, role: str, rows: int, columns: int) -> Iterator[Case]:
    costly = name in COSTLY or (name in COSTLY_IF_WIDE and columns > 8)
    if costly and not setting("FULL", ""):
        rows = min(rows, CUT_ROWS)
    job = "resample" if role == "resampler" else "fit"
    goal = 2 if name in ACCELERATED else 1
    if role == "transform":
        yield Case(job, f"{name} | knn", rows, columns, peers=())
        return
    for text in [name, *(f"{name}({params})" for params in VARIANTS.get(name, []))]:
        yield Case(job, text, rows, columns, native_peers(name), goal)


def all_cases() -> Iterator[Case]:
    listed = [line.split() for line in run(BUILD / "bench/measure", "list").output.splitlines()]
    for rows, columns in SHAPES:
        yield Case("read", "", rows, columns)
        for name, role in listed:
            if role != "optimizer" and name != "none":
                yield from component_cases(name, role, rows, columns)
        yield Case("program-resample", "smote", rows, columns)
        yield Case("program-predict", "logistic_regression", rows, columns)
        yield Case("program-evaluate", "decision_tree(max_depth=6)", rows, columns)

    for columns in 8, 60:
        for name in PREDICTORS:
            yield Case("predict-one", name, 2_000, columns, goal=100)
            yield Case("predict-many", name, 2_000, columns, native_peers(name))
    for name in "tpe", "random":
        yield Case("optimize", name, *SHAPES[0], ("hyperopt", "optuna"))
    for options in "--preset=paper --trials=200", "--trials=60":
        yield Case("two-threads", options, 1_000, 8, ("one thread",), 1.8)
