"""What the tables share. Settings are make variables, which arrive in the environment."""

import csv
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

HERE = Path(__file__).parent
ORACLE = HERE.parent / "oracle"
BUILD = Path(os.environ.get("CIMBAL_BUILD", "build"))
CPUS = len(os.sched_getaffinity(0))

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def setting(name: str, default: object) -> str:
    return os.environ.get(name) or str(default)


def chosen(names: Iterable[str]) -> list[str]:
    """The names that FILTER matches."""
    pattern = setting("FILTER", ".")
    return [name for name in names if re.search(pattern, name)] or sys.exit(
        f"FILTER={pattern} matches nothing"
    )


def data_folder() -> Path:
    folder = Path(setting("CIMBAL_DATA", ""))
    if not (folder / "keel").is_dir():
        sys.exit("Set CIMBAL_DATA to the folder that holds keel/; see tests/bench/README.md")
    return folder.resolve()


def dataset(name: str) -> Path:
    found = sorted(data_folder().glob(f"*/{name}.*"))
    return found[0] if found else sys.exit(f"{data_folder()} lacks the data set {name}")


def reference_file(name: str) -> Path:
    return data_folder().parent / "reference" / name


def reference(name: str) -> list[dict[str, str]]:
    with reference_file(name).open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def generated(rows: int, columns: int, share: float, seed: int = 1, gap: float = 1.8) -> Path:
    """A table from generate.c, with `share` of its rows positive."""
    arguments = [str(number) for number in (rows, columns, round(rows * share), gap, seed)]
    driver = BUILD / "bench/generate"
    path = BUILD / "bench/tables" / f"{'_'.join(arguments)}.csv"
    if not path.exists() or path.stat().st_mtime < driver.stat().st_mtime:
        path.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            subprocess.run([driver, *arguments], stdout=partial, check=True)
        Path(partial.name).replace(path)
    return path


@dataclass
class Run:
    output: str
    seconds: float
    cpu: float
    megabytes: float

    def records(self) -> list[dict[str, Any]]:
        """The output as a series of JSON values."""
        records, rest = [], self.output.strip()
        while rest:
            record, end = json.JSONDecoder().raw_decode(rest)
            records.append(record)
            rest = rest[end:].lstrip()
        return records


def run(*command: object, environment: Mapping[str, str] | None = None) -> Run:
    """Runs a command to its end. Its messages are shown only if it fails."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.monotonic()
        process = subprocess.Popen(words, stdout=output, stderr=messages, env=environment)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{messages.read()}")
        return Run(output.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def cimbal(*arguments: object, **options: object) -> Run:
    """Runs the program: cimbal("search", path, seed=1) is `cimbal search PATH --seed=1`."""
    flags = (f"--{name}={value}" for name, value in options.items())
    return run(BUILD / "cimbal", *arguments, *flags)


def paper_search(
    name: str, optimizer: str, seed: object, trials: int = 500
) -> tuple[Run, list[dict]]:
    """A search by the published protocol on one thread, and its trials. A grid runs whole."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "trials.jsonl")
        options = {"optimizer": optimizer, "seed": seed, "log": log}
        if optimizer != "grid":
            options["trials"] = trials
        search = cimbal("search", dataset(name), "--json", preset="paper", threads=1, **options)
        return search, [json.loads(line) for line in log.read_text().splitlines()]


def best(trials: Iterable[dict]) -> float:
    return max(float(trial["score"] or 0) for trial in trials)


def thirds(path: Path, *flags: str, reuse: bool = True) -> dict[str, float]:
    """The figures that thirds.c prints for one file. The same binary need not repeat a run."""
    driver = BUILD / "bench/thirds"
    key = hashlib.sha256(driver.read_bytes() + path.read_bytes() + repr(flags).encode())
    kept = BUILD / "bench/runs" / key.hexdigest()
    if not (reuse and kept.exists()):
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(run(driver, *flags, path).output)
    names, figures = (line.split("\t")[1:] for line in kept.read_text().splitlines())
    return dict(zip(names, map(float, figures), strict=True))


@functools.cache
def peer_python(tools: str = "peer") -> Path:
    return Path(run(ORACLE / "setup", tools).output.strip(), "python")


def peer_environment() -> dict[str, str]:
    """One thread, and no setting that would keep the peers' OpenBLAS from its best kernels."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    one = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return kept | one | {"PYTHONPATH": str(ORACLE), "PYTHONWARNINGS": "ignore"}


def peer(*arguments: object) -> list[dict]:
    return run(
        peer_python(), HERE / "peer.py", *arguments, environment=peer_environment()
    ).records()


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int = CPUS
) -> Iterator[Outcome]:
    """Yields each item's outcome in order, with JOBS of them in hand at once."""
    with ThreadPoolExecutor(int(setting("JOBS", jobs))) as pool:
        yield from pool.map(work, items)


class Table:
    """Prints a heading, then each row as it comes."""

    def __init__(self, *headings: str, first_width: int = 26, least_width: int = 7) -> None:
        self.widths = [first_width, *(max(len(text), least_width) for text in headings[1:])]
        print()
        self.row(*headings)

    def row(self, *cells: object) -> None:
        first, *rest = (f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in cells)
        padded = (text.rjust(width) for text, width in zip(rest, self.widths[1:], strict=False))
        print(first.ljust(self.widths[0]), *padded, sep="  ", flush=True)
