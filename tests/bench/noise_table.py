"""The estimate on pure noise, where no model can beat chance."""

from itertools import product
from statistics import fmean, stdev

from common import Table, chosen, generated, in_parallel, setting
from unseen_table import METRICS, search

SHARE = 0.1
SHAPES = {"300x10": (300, 10), "300x60": (300, 60), "900x10": (900, 10)}
SEEDS = [int(seed) for seed in setting("SEEDS", "1 2 3 4 5 6").split()]


def search_noise(job: tuple[str, str, int]) -> dict[str, float]:
    metric, shape, seed = job
    rows, columns = SHAPES[shape]
    return search(generated(rows, columns, SHARE, seed, gap=0), metric, first=True)


def summarise(table: Table, label: str, metric: str, runs: list[dict[str, float]]) -> None:
    estimates = [run["estimate"] for run in runs]
    error = stdev(estimates) / len(runs) ** 0.5 if len(runs) > 1 else ""
    chance = SHARE if metric == "average_precision" else 0.5
    means = (fmean(run[figure] for run in runs) for figure in ("cv_score", metric))
    table.row(label, chance, fmean(estimates), error, *means)


def main() -> None:
    metrics, shapes = setting("METRICS", METRICS).split(), chosen(SHAPES)
    searches = in_parallel(search_noise, product(metrics, shapes, SEEDS))
    for metric in metrics:
        table = Table(metric, "chance", "estimate", "its error", "cv_score", "unseen")
        every = []
        for shape in shapes:
            runs = [next(searches) for _ in SEEDS]
            summarise(table, shape, metric, runs)
            every += runs
        summarise(table, f"mean of {len(every)}", metric, every)


if __name__ == "__main__":
    main()
