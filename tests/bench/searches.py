"""Whole searches by the published protocol on one thread, against hyperopt and Optuna.

A search's time depends on the pipelines that its optimizer settles on, so each seed counts alone.
"""

from dataclasses import dataclass
from itertools import product
from statistics import fmean, geometric_mean

from common import Table, best, chosen, dataset, in_parallel, paper_search, peer, setting

SETS = "glass1", "ecoli3", "vehicle1", "yeast4", "segment0", "abalone19"
PEERS = setting("OPTIMIZERS", "optuna hyperopt").split()
SEEDS = setting("SEEDS", "9 18 27").split()
TRIALS = int(setting("TRIALS", 500))
CAP = float(setting("CAP", 900))


@dataclass
class Search:
    cpu: float
    best: float
    peer: str = ""
    capped: bool = False


def peer_search(name: str, seed: str, optimizer: str, cap: float) -> Search:
    flags = "--optimizer", optimizer, "--trials", TRIALS, "--seed", seed, "--cap", cap
    trials = peer("search", dataset(name), *flags)
    cpu = sum(trial["cpu"] for trial in trials)
    return Search(cpu, best(trials), optimizer, capped=len(trials) < TRIALS)


def race(job: tuple[str, str]) -> tuple[Search, Search]:
    """Ours and the faster peer's. Ours runs around each peer, since a machine's speed drifts."""
    name, seed = job
    own = [paper_search(name, "tpe", seed, TRIALS)]
    theirs: list[Search] = []
    for optimizer in PEERS:
        cap = min([CAP, *(search.cpu for search in theirs)])
        theirs.append(peer_search(name, seed, optimizer, cap))
        own.append(paper_search(name, "tpe", seed, TRIALS))
    ours = Search(fmean(run.cpu for run, _ in own), best(own[0][1]))
    return ours, min(theirs, key=lambda search: (search.capped, search.cpu))


def print_row(table: Table, label: str, races: list[tuple[Search, Search]]) -> None:
    ours, theirs = zip(*races, strict=True)
    own_cpu, peer_cpu = (geometric_mean(search.cpu for search in side) for side in (ours, theirs))
    bound = "at least " if any(search.capped for search in theirs) else ""
    table.row(
        label, f"{own_cpu:.2f}", fmean(search.best for search in ours),
        theirs[0].peer if len(races) == 1 else "", f"{peer_cpu:.1f}",
        fmean(search.best for search in theirs), f"{bound}{peer_cpu / own_cpu:.1f}",
    )  # fmt: skip


def main() -> None:
    names = chosen(SETS)
    jobs = list(product(names, SEEDS))
    headings = "CPU s", "best", "faster peer", "its CPU s", "its best", "ratio".rjust(14)
    table, races = Table("data set, seed", *headings), {}
    for job, outcome in zip(jobs, in_parallel(race, jobs, jobs=1), strict=True):
        races[job] = outcome
        print_row(table, ", ".join(job), [outcome])

    table = Table("means over seeds", *headings)
    for name in names:
        print_row(table, name, [races[name, seed] for seed in SEEDS])
    print_row(table, "all", list(races.values()))
    print("\nMeans of times and ratios are geometric.")


if __name__ == "__main__":
    main()
