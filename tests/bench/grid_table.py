"""How far the grid of defaults lies from the published one, by resampler and by classifier.

A published 0 is mostly a pipeline that failed there, where cimbal adapts to the data and goes on.
So the last column leaves those cells out.
"""

import re
from collections import defaultdict
from itertools import product
from statistics import fmean

from common import Table, chosen, in_parallel, paper_search, reference, setting

SEEDS = setting("SEEDS", "9 18 27").split()

Pair = tuple[str, str]


def grid(job: tuple[str, str]) -> dict[Pair, float]:
    name, seed = job
    scores = {}
    for trial in paper_search(name, "grid", seed)[1]:
        *resampler, classifier = re.findall(r"(?:^|\| )(\w+)", trial["pipeline"])
        scores[resampler[0] if resampler else "none", classifier] = trial["score"] or 0.0
    return scores


def compare(table: Table, label: str, cells: list[tuple[float, float]]) -> None:
    ours, theirs = (fmean(column) for column in zip(*cells, strict=True))
    gaps = [score - published for score, published in cells if published > 0]
    table.row(label, ours, theirs, f"{ours - theirs:+.4f}", f"{fmean(gaps):+.4f}" if gaps else "")


def main() -> None:
    published: dict[str, dict[Pair, float]] = defaultdict(dict)
    for row in reference("published-grid.tsv"):
        published[row["dataset"]][row["resampler"], row["classifier"]] = float(row["gmean"])
    names = chosen(published)
    grids = in_parallel(grid, product(names, SEEDS))

    headings = "G-mean", "published", "difference", "without its zeros"
    table = Table("data set", *headings)
    cells = []
    for name in names:
        runs = [next(grids) for _ in SEEDS]
        own = {
            pair: (fmean(scores[pair] for scores in runs), score)
            for pair, score in published[name].items()
        }
        compare(table, name, list(own.values()))
        cells += list(own.items())

    for place, role in enumerate(("resampler", "classifier")):
        table = Table(role, *headings)
        for component in sorted({pair[place] for pair, _ in cells}):
            compare(table, component, [cell for pair, cell in cells if pair[place] == component])


if __name__ == "__main__":
    main()
