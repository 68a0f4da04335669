"""The default search on unseen rows, by thirds, beside the peers and its own estimate."""

from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean

from common import Table, chosen, dataset, in_parallel, reference, setting, thirds

# The defaults were developed on the sets that come from these problems.
DEVELOPMENT = (
    "yeast", "abalone", "vehicle", "pima", "haberman", "new-thyroid", "shuttle", "iris", "cm1",
    "pc1", "kc3",
)  # fmt: skip
PEERS = "vote", "balanced_forest", "easy_ensemble", "lightgbm"
METRICS = "gmean roc_auc average_precision"


def peer_scores() -> dict[str, dict[str, dict[str, str]]]:
    scores: dict[str, dict] = defaultdict(dict)
    for row in reference("held-out-peers.tsv"):
        scores[row["dataset"]][row["method"]] = row
    return scores


def search(path: Path, metric: str, *options: str, first: bool = False) -> dict[str, float]:
    parts = f"metric={metric}", "threads=1", setting("OPTIONS", ""), *options
    return thirds(path, "--options", ", ".join(filter(None, parts)), *["--first"] * first)


def halves(names: list[str]) -> dict[str, list[str]]:
    development = [name for name in names if name.startswith(DEVELOPMENT)]
    rest = [name for name in names if name not in development]
    groups = {"development": development, "the rest": rest, "all": names}
    return {f"{label} ({len(group)})": group for label, group in groups.items() if group}


def main() -> None:
    peers = peer_scores()
    names, metrics = chosen(peers), setting("METRICS", METRICS).split()
    runs = in_parallel(lambda job: search(dataset(job[1]), job[0]), product(metrics, names))
    for metric in metrics:
        table = Table(metric, "unseen", "estimate", "bias", "cv_score", *PEERS, "CPU s")
        rows = {}
        for name in names:
            ours = next(runs)
            rows[name] = [
                *(ours[metric], ours["estimate"], ours["estimate"] - ours[metric]),
                ours["cv_score"],
                *(float(peers[name][method][metric]) for method in PEERS),
            ]
            table.row(name, *rows[name], f"{ours['cpu']:.1f}")
        for label, group in halves(names).items():
            table.row(label, *map(fmean, zip(*(rows[name] for name in group), strict=True)))


if __name__ == "__main__":
    main()
