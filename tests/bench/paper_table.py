"""The best G-mean of each optimizer on the paper's 44 sets, beside the published figure."""

from itertools import product
from statistics import fmean

from common import Table, best, chosen, in_parallel, paper_search, reference, setting

OPTIMIZERS = setting("OPTIMIZERS", "tpe random grid").split()
SEEDS = setting("SEEDS", "9 18 27").split()
TRIALS = int(setting("TRIALS", 500))
HALF = TRIALS // 2


def main() -> None:
    published = {row["dataset"]: row for row in reference("published-search.tsv")}
    names = chosen(published)
    searches = in_parallel(
        lambda job: paper_search(*job, TRIALS), product(names, OPTIMIZERS, SEEDS)
    )

    rows: list[dict[str, float]] = []
    for name in names:
        row, cpu = {}, 0.0
        for optimizer in OPTIMIZERS:
            runs = [next(searches) for _ in SEEDS]
            cpu += sum(search.cpu for search, _ in runs)
            if optimizer == "tpe":
                row[f"tpe at {HALF}"] = fmean(best(trials[:HALF]) for _, trials in runs)
            row[optimizer] = fmean(best(trials) for _, trials in runs)
            row[f"paper's {optimizer}"] = float(published[name][optimizer])
        if not rows:
            table = Table(f"{TRIALS} trials, {len(SEEDS)} seeds", *row, "CPU s")
        table.row(name, *row.values(), f"{cpu:.1f}")
        rows.append(row)
    table.row(f"mean of {len(rows)}", *(fmean(row[key] for row in rows) for key in rows[0]))


if __name__ == "__main__":
    main()
