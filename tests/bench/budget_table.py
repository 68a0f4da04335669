"""Whether four times the default budget overfits, on every third set."""

from statistics import fmean

from common import Table, chosen, dataset, in_parallel, setting
from unseen_table import peer_scores, search


def compare(name: str, metric: str) -> list[float]:
    default = search(dataset(name), metric)
    longer = search(dataset(name), metric, f"trials={4 * default['trials']:.0f}")
    biases = (run["estimate"] - run[metric] for run in (default, longer))
    return [default[metric], longer[metric], longer[metric] - default[metric], *biases]


def print_table(metric: str, names: list[str]) -> None:
    table = Table(metric, "unseen", "at 4 times", "change", "estimate's bias", "at 4 times")
    rows = []
    for name, row in zip(names, in_parallel(lambda n: compare(n, metric), names), strict=True):
        table.row(name, *row)
        rows.append(row)
    table.row(f"mean of {len(rows)}", *map(fmean, zip(*rows, strict=True)))


if __name__ == "__main__":
    for each in setting("METRICS", "gmean").split():
        print_table(each, chosen(sorted(peer_scores())[::3]))
