"""The ensembles by thirds, each with its own decision, beside MMEnsemble's published figures."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from common import Table, chosen, dataset, in_parallel, reference, setting, thirds

METRICS = "recall", "gmean", "f2", "roc_auc"

# Each pipeline's columns in published-mmensemble.tsv, by metric.
PUBLISHED: dict[str, dict[str, str]] = {
    "mm_ensemble(weights=asset)": dict(zip(METRICS, ("recall", "gmean", "f2", "auc"), strict=True)),
    "mm_ensemble(weights=gauss)": {"roc_auc": "auc_gauss"},
    "mm_ensemble(weights=uniform)": {"roc_auc": "auc_uniform"},
    "mu_ensemble(weights=asset)": {"roc_auc": "auc_mu_ensemble"},
    "mu_ensemble(weights=gauss)": {},
    "mu_ensemble(weights=uniform)": {},
    "ml_ensemble": {"roc_auc": "auc_ml_ensemble"},
    "easy_ensemble": {},
}
PEERED = "easy_ensemble", "balanced_forest"

Figures = Mapping[str, float]


def measure(pipeline: str, names: list[str]) -> list[Figures]:
    flags = "--plain", "--pipeline", pipeline, "--options", f"threads=1, seed={setting('SEED', 0)}"
    return list(in_parallel(lambda name: thirds(dataset(name), *flags), names))


def means(rows: Iterable[Figures]) -> Figures:
    listed = list(rows)
    return {key: fmean(row[key] for row in listed) for key in listed[0]}


def new_table(title: str, metrics: Iterable[str], rival: str) -> Table:
    headings = (heading for metric in metrics for heading in (metric, rival))
    return Table(title, *headings, "CPU s", first_width=30)


def add_row(
    table: Table, label: str, metrics: Iterable[str], ours: Figures, theirs: Figures
) -> None:
    cells = (cell for metric in metrics for cell in (ours[metric], theirs.get(metric, "-")))
    table.row(label, *cells, ours["cpu"])


def against_the_paper() -> None:
    published = {row["dataset"]: row for row in reference("published-mmensemble.tsv")}
    names, summary = chosen(published), {}
    for pipeline, columns in PUBLISHED.items():
        ours = measure(pipeline, names)
        theirs = [
            {key: float(published[name][at]) for key, at in columns.items()} for name in names
        ]
        table = new_table(pipeline, METRICS, "paper")
        for name, our_row, their_row in zip(names, ours, theirs, strict=True):
            add_row(table, name, METRICS, our_row, their_row)
        summary[pipeline] = means(ours), means(theirs)
    table = new_table(f"mean of {len(names)} sets", METRICS, "paper")
    for pipeline, figures in summary.items():
        add_row(table, pipeline, METRICS, *figures)


def against_imbalanced_learn() -> None:
    metrics = "gmean", "roc_auc"
    peers = {(row["method"], row["dataset"]): row for row in reference("held-out-peers.tsv")}
    names = chosen(name for method, name in peers if method == PEERED[0])
    table = new_table(f"mean of {len(names)} sets", metrics, "imblearn")
    for pipeline in PEERED:
        theirs = means(
            {key: float(peers[pipeline, name][key]) for key in metrics} for name in names
        )
        add_row(table, pipeline, metrics, means(measure(pipeline, names)), theirs)


if __name__ == "__main__":
    against_the_paper()
    against_imbalanced_learn()
