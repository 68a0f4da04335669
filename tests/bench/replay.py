"""Replays recorded trials on one thread, in cimbal and on the Python stack.

The peer stops after CAP seconds on a file, and cimbal then replays just the trials that it reached.
"""

import json
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

from common import Table, chosen, cimbal, dataset, in_parallel, peer, reference_file, setting

CAP = setting("CAP", 600)


def replay(name: str) -> tuple[list[dict], list[dict], float]:
    recorded = reference_file(f"trials/{name}.jsonl").read_text().splitlines()
    lines = [json.loads(line)["pipeline"] + "\n" for line in recorded]
    with tempfile.TemporaryDirectory() as folder:
        pipelines = Path(folder, "pipelines.txt")
        pipelines.write_text("".join(lines))
        theirs = peer("evaluate", dataset(name), pipelines, "--cap", CAP)
        pipelines.write_text("".join(lines[: len(theirs)]))
        options = {"pipelines": pipelines, "preset": "paper", "seed": 9, "threads": 1}
        ours = cimbal("evaluate", dataset(name), "--json", **options)
    return ours.records(), theirs, ours.cpu


def main() -> None:
    names = chosen(sorted(path.stem for path in reference_file("trials").glob("*.jsonl")))
    table = Table("data set", "trials", "CPU s", "peer's", "ratio", "mean score", "peer's")
    ratios = []
    for name, (ours, theirs, cpu) in zip(names, in_parallel(replay, names, jobs=1), strict=True):
        peer_cpu = sum(trial["cpu"] for trial in theirs)
        ratios.append(peer_cpu / cpu)
        scores = [
            (own["score"] or 0.0, other["score"])
            for own, other in zip(ours, theirs, strict=True)
            if other["score"] is not None
        ]
        means = (fmean(column) for column in zip(*scores, strict=True))
        table.row(name, len(ours), f"{cpu:.2f}", f"{peer_cpu:.1f}", f"{ratios[-1]:.1f}", *means)
    table.row("geometric mean", "", "", "", f"{geometric_mean(ratios):.1f}")
    print("\nMean scores are over the trials that the peer could fit.")


if __name__ == "__main__":
    main()
