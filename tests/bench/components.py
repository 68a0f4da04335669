"""Times each case in cimbal and in its peers, on one thread, and prints the ratios, worst first.

A peer that takes too long is stopped, and its ratio is then a lower bound.
"""

import functools
import json
import math
import platform
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from cases import Case, all_cases
from common import (
    BUILD,
    HERE,
    Table,
    chosen,
    cimbal,
    generated,
    peer_environment,
    peer_python,
    run,
    setting,
)  # fmt: skip

SHARE = 0.1
WARM_UP_SECONDS = 0.2
CAP = float(setting("CAP", 4))
PEER_NAMES = {"standard": "Python stack", "intel": "intelex"}


@dataclass
class Timing:
    seconds: float
    figure: float = math.nan
    peer: str = ""
    capped: bool = False


@dataclass
class Comparison:
    case: Case
    ours: Timing
    theirs: Timing | None

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds if self.theirs else math.inf


def tables(case: Case) -> tuple[Path, Path]:
    test_rows = {"predict-many": 20_000, "program-predict": case.rows}
    unseen = test_rows.get(case.job, min(case.rows, 5_000))
    return generated(case.rows, case.columns, SHARE), generated(unseen, case.columns, SHARE, seed=2)


def time_program(case: Case) -> Timing:
    """The program's start-up is counted, although the peers' is not."""
    train, test = tables(case)
    plain = "--preset=paper", "--pipeline", case.pipeline
    with tempfile.NamedTemporaryFile() as model:
        if case.job == "program-predict":
            cimbal("fit", train, *plain, model=model.name)
        commands: dict[str, tuple] = {
            "program-resample": ("resample", train, "--with", case.pipeline),
            "program-predict": ("predict", model.name, test),
            "program-evaluate": ("evaluate", train, *plain, "--metric=roc_auc"),
        }
        repeats = 1 if case.rows > 5_000 else 5
        return Timing(min(cimbal(*commands[case.job], threads=1).cpu for _ in range(repeats)))


def time_ours(case: Case) -> Timing:
    if case.job.startswith("program"):
        return time_program(case)
    output = run(BUILD / "bench/measure", case.job, case.pipeline, *tables(case)).output
    seconds, figure = map(float, output.split())
    return Timing(seconds, figure)


@functools.cache
def worker(tools: str) -> subprocess.Popen:
    """One peer_measure.py for each set of tools. It ends when its input closes."""
    command = peer_python(tools), HERE / "peer_measure.py", tools
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=peer_environment())


def time_peer(case: Case, peer: str, cap: float) -> Timing | None:
    process = worker("intel" if peer == "intel" else "peer")
    assert process.stdin and process.stdout
    request = case.job, peer, case.pipeline, *map(str, tables(case)), cap
    print(json.dumps(request), file=process.stdin, flush=True)
    answer = json.loads(process.stdout.readline())
    name = "pandas" if case.job == "read" else PEER_NAMES.get(peer, peer)
    if answer == "capped":
        return Timing(cap, peer=name, capped=True)
    return None if isinstance(answer, str) else Timing(answer[0], answer[1], name)


def peer_cap(case: Case, ours: Timing) -> float:
    """Enough to judge the goal, and to show a lead of 30 times where that fits within CAP."""
    return max(1.1 * case.goal * ours.seconds, min(CAP, 1 + 30 * ours.seconds))


def compare(case: Case) -> Comparison:
    if case.job == "two-threads":
        search = "search", tables(case)[0], *case.pipeline.split()
        runs = [cimbal(*search, threads=threads).seconds for threads in (1, 2) * 5]
        one, two = min(runs[::2]), min(runs[1::2])
        return Comparison(case, Timing(two), Timing(one, peer=case.peers[0]))

    ours = time_ours(case)
    cap, timings = peer_cap(case, ours), []
    for peer in case.peers:
        if peer == "intel" and platform.machine() != "x86_64":
            continue
        if timing := time_peer(case, peer, cap):
            timings.append(timing)
            cap = min(cap, timing.seconds + WARM_UP_SECONDS)  # only the fastest peer counts
    return Comparison(case, ours, min(timings, key=lambda timing: timing.seconds, default=None))


def start_table() -> Table:
    headings = "ratio".rjust(14), "goal", "ms", "peer's ms", "peer".rjust(12), "result", "peer's"
    return Table("case", *headings, first_width=60, least_width=9)


def print_row(table: Table, result: Comparison) -> None:
    def figure(timing: Timing) -> str:
        return "" if math.isnan(timing.figure) else f"{round(timing.figure, 3):g}"

    case, ours, theirs = result.case, result.ours, result.theirs
    own_time = f"{1000 * ours.seconds:.3f}"
    if not theirs:
        table.row(case.name, "no peer", "", own_time, "", "", figure(ours))
        return
    ratio = f"{'at least ' if theirs.capped else ''}{result.ratio:.2f}"
    goal = f"{'MISS ' if result.ratio < case.goal else ''}{case.goal:g}"
    times = own_time, f"{1000 * theirs.seconds:.3f}"
    table.row(case.name, ratio, goal, *times, theirs.peer, figure(ours), figure(theirs))


def main() -> None:
    cases = {case.name: case for case in all_cases()}
    table, results = start_table(), []
    for name in chosen(cases):
        results.append(compare(cases[name]))
        print_row(table, results[-1])

    print("\nWorst first:")
    table = start_table()
    for result in sorted(results, key=lambda result: result.ratio):
        print_row(table, result)
    timed = [each for each in results if each.theirs and each.case.job in ("resample", "fit")]
    if timed:
        bound = "at least " if any(each.theirs and each.theirs.capped for each in timed) else ""
        mean = geometric_mean(each.ratio for each in timed)
        print(f"\nGeometric mean of {len(timed)} component cases: {bound}{mean:.1f}")
    missed = sum(each.ratio < each.case.goal for each in results)
    print(f"{missed} of {len(results)} cases miss their goal")


if __name__ == "__main__":
    main()
