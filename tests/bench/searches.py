"""A whole search by the published protocol on one thread, against hyperopt and Optuna.

A peer stops after CAP seconds, and its ratio is then a lower bound. The last columns compare it
with a search of ours that is cut to the same number of trials.
"""

from itertools import product
from statistics import geometric_mean

from common import Table, best, chosen, dataset, in_parallel, paper_search, peer, setting

SETS = "glass1", "ecoli3", "vehicle1", "yeast4", "segment0", "abalone19"
PEERS = setting("OPTIMIZERS", "hyperopt optuna").split()
SEED = setting("SEEDS", 9).split()[0]
TRIALS = int(setting("TRIALS", 500))
CAP = setting("CAP", 600)


def peer_search(job: tuple[str, str]) -> list[dict]:
    name, optimizer = job
    flags = "--optimizer", optimizer, "--trials", TRIALS, "--seed", SEED, "--cap", CAP
    return peer("search", dataset(name), *flags)


def bound(ratio: float, capped: bool) -> str:
    return f"{'at least ' if capped else ''}{ratio:.1f}"


def main() -> None:
    names = chosen(SETS)
    peer_searches = in_parallel(peer_search, product(names, PEERS), jobs=1)
    table = Table(
        "data set, peer", "CPU s", "best", "peer's s", "its best", "ratio".rjust(14),
        "its trials", "our best there", "ratio there",
    )  # fmt: skip
    whole, cut = [], []
    for name in names:
        search, trials = paper_search(name, "tpe", SEED, TRIALS)
        ratios, cut_ratios = [], []
        for optimizer in PEERS:
            theirs = next(peer_searches)
            peer_cpu, capped = sum(trial["cpu"] for trial in theirs), len(theirs) < TRIALS
            equal = paper_search(name, "tpe", SEED, len(theirs))[0] if capped else search
            ratios.append((peer_cpu / search.cpu, capped))
            cut_ratios.append(peer_cpu / equal.cpu)
            table.row(
                f"{name}, {optimizer}", f"{search.cpu:.2f}", best(trials), f"{peer_cpu:.1f}",
                best(theirs), bound(*ratios[-1]), len(theirs), best(trials[: len(theirs)]),
                f"{cut_ratios[-1]:.1f}",
            )  # fmt: skip
        whole.append(min(ratios))
        cut.append(min(cut_ratios))
    mean = bound(geometric_mean(ratio for ratio, _ in whole), any(capped for _, capped in whole))
    print(f"\nGeometric mean against the faster peer: {mean}")
    print(f"The same at equal numbers of trials: {geometric_mean(cut):.1f}")


if __name__ == "__main__":
    main()
