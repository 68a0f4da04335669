"""Times one job at a time on the Python stack, as measure.c does through cimbal's C API.

  peer_measure.py peer|intel

Reads lines of JSON: [job, peer, pipeline, train, test, cap]. Answers each with [seconds, figure],
or "capped", "failed" or "absent". A job runs in a child process, which a timer ends at the cap.
Imports, loading the arrays and a warm-up are not timed.
"""

import contextlib
import functools
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

from fixture import standardised
from pipelines import COMPONENTS, build, parse_pipeline

SINGLE_ROWS, TRIALS, BRANCHES, BRANCH_AXES = 50, 300, 5, 4
REPEAT_SECONDS, LONG_SECONDS = 0.1, 1
WARM_UP_ROWS = 100

Task = Callable[[], Any]


@functools.lru_cache(maxsize=2)
def arrays(path: str) -> tuple[np.ndarray, np.ndarray]:
    """Single precision, which the peers' fastest paths take."""
    return split(pd.read_csv(path))


def split(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.ascontiguousarray(table.iloc[:, :-1], np.float32), table.iloc[:, -1].to_numpy()


def lightgbm(max_depth: int = 3, **params: Any) -> Any:
    from lightgbm import LGBMClassifier

    return LGBMClassifier(max_depth=max_depth, num_leaves=2**max_depth, verbose=-1, **params)


def make(peer: str, pipeline: str) -> Any:
    name, params = parse_pipeline(pipeline)[-1]
    if peer == "lightgbm":
        return lightgbm(n_jobs=1, **params)
    if name == "linear_svm":
        return LinearSVC(**params)
    return build((name, {"max_iter": -1} | params if name == "svm" else params), seed=1)


def scorer(model: Any) -> tuple[Callable[[np.ndarray], np.ndarray], float]:
    """The model's way to score rows, and the score above which a row is positive."""
    if hasattr(model, "predict_proba"):
        return lambda x: model.predict_proba(x)[:, 1], 0.5
    return lambda x: model.decision_function(x), 0


def optimize_with_hyperopt(algorithm: str) -> float:
    from hyperopt import fmin, hp, rand, tpe

    def loss(point: tuple) -> float:
        losses.append(point[0] + sum(value**2 for value in point[1:]))
        return losses[-1]

    losses: list[float] = []
    branches = [
        (branch, *(hp.uniform(f"{branch}.{axis}", -1, 2) for axis in range(BRANCH_AXES)))
        for branch in range(BRANCHES)
    ]
    suggest = (tpe if algorithm == "tpe" else rand).suggest
    random = np.random.default_rng(1)
    fmin(loss, hp.choice("branch", branches), suggest, TRIALS, rstate=random, verbose=False)
    return min(losses)


def optimize_with_optuna(algorithm: str) -> float:
    import optuna

    def loss(trial: Any) -> float:
        branch = trial.suggest_categorical("branch", range(BRANCHES))
        values = (trial.suggest_float(f"{branch}.{axis}", -1, 2) for axis in range(BRANCH_AXES))
        return float(branch + sum(value**2 for value in values))

    optuna.logging.disable_default_handler()
    sampler = optuna.samplers.TPESampler if algorithm == "tpe" else optuna.samplers.RandomSampler
    study = optuna.create_study(sampler=sampler(seed=1))
    study.optimize(loss, n_trials=TRIALS)
    return float(study.best_value)


def write_rows(x: np.ndarray, y: np.ndarray) -> int:
    pd.DataFrame(x).assign(label=y).to_csv(os.devnull, index=False)
    return len(y)


def prepare(job: str, peer: str, pipeline: str, train: str, test: str) -> Task:
    """Does the untimed part of a job, and returns the rest."""
    if job == "read":
        return lambda: len(pd.read_csv(train))
    if job == "optimize":
        optimize = optimize_with_hyperopt if peer == "hyperopt" else optimize_with_optuna
        return lambda: optimize(pipeline)

    (x, y), (unseen, _) = arrays(train), arrays(test)
    if not job.startswith("program"):
        x, unseen = standardised(x), standardised(unseen, like=x)
    model = make(peer, pipeline)
    if "predict" in job:
        model.fit(x, y)
    else:
        with contextlib.suppress(ValueError, RuntimeError):
            getattr(model, "fit_resample", model.fit)(x[:WARM_UP_ROWS], y[:WARM_UP_ROWS])

    predict, cut = scorer(model)

    def positives(rows: np.ndarray) -> int:
        return np.count_nonzero(predict(rows) > cut)

    def fit_and_predict() -> np.ndarray:
        model.fit(x, y)
        return predict(unseen)

    def predict_file() -> int:
        rows, _ = split(pd.read_csv(test))
        probabilities = predict(rows)
        return write_rows(probabilities, probabilities > cut)

    def evaluate_file() -> float:
        return float(cross_val_score(model, *split(pd.read_csv(train)), scoring="roc_auc").mean())

    tasks: dict[str, Task] = {
        "resample": lambda: len(model.fit_resample(x, y)[1]),
        "fit": fit_and_predict,
        "predict-one": lambda: sum(positives(row[None]) for row in unseen[:SINGLE_ROWS]),
        "predict-many": lambda: positives(unseen),
        "program-resample": lambda: write_rows(*model.fit_resample(*split(pd.read_csv(train)))),
        "program-predict": predict_file,
        "program-evaluate": evaluate_file,
    }
    return tasks[job]


def time_job(job: str, peer: str, pipeline: str, train: str, test: str, cap: float) -> list[float]:
    task = prepare(job, peer, pipeline, train, test)
    times: list[float] = []
    while sum(times) < (LONG_SECONDS if len(times) == 1 else REPEAT_SECONDS):
        signal.setitimer(signal.ITIMER_PROF, cap)
        start = time.thread_time()  # the process's clock moves in ticks while that timer runs
        figure = task()
        times.append(time.thread_time() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
    return [min(times), float(roc_auc_score(arrays(test)[1], figure) if job == "fit" else figure)]


def answer(request: list) -> None:
    job, _, pipeline, train, test, _ = request
    if job not in ("read", "optimize") and parse_pipeline(pipeline)[-1][0] not in COMPONENTS:
        print('"absent"', flush=True)
        return
    arrays(train), arrays(test)
    if (child := os.fork()) == 0:
        try:
            print(json.dumps(time_job(*request)), flush=True)
        except (ValueError, RuntimeError, MemoryError) as error:
            print(f"{pipeline}: {str(error)[:200]}", file=sys.stderr)
            print('"failed"', flush=True)
        os._exit(0)
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        print('"capped"' if status == -signal.SIGPROF else '"failed"', flush=True)


def use_intel_estimators() -> None:
    from sklearnex import ensemble, neighbors, svm

    import pipelines

    pipelines.SVC, pipelines.KNeighborsClassifier = svm.SVC, neighbors.KNeighborsClassifier
    COMPONENTS["random_forest"] = ensemble.RandomForestClassifier
    COMPONENTS["extra_trees"] = ensemble.ExtraTreesClassifier


def main() -> None:
    # Intel's estimators start a thread for each CPU that they may use.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if sys.argv[1] == "intel":
        use_intel_estimators()
    else:
        import hyperopt, lightgbm, optuna  # noqa: E401, F401, I001
    for line in sys.stdin:
        answer(json.loads(line))


if __name__ == "__main__":
    main()
