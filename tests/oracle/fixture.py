"""Writes the expected values that tests/support/fixture.h reads.

`make fixtures` runs each NAME_fixtures.py of this folder. A fixture is a text file of entries:

    text NAME any words, to the end of the line
    array NAME ROWS COLUMNS
    one line of numbers per row; a vector has one column, and takes one line
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

FOLDER = Path(__file__).parent.parent / "fixtures"


def _entry(name: str, value: ArrayLike, digits: int) -> str:
    if name.split() != [name]:
        raise ValueError(f"the name {name!r} is not one word")
    if isinstance(value, str):
        return f"text {name} {value}\n"
    array = np.atleast_1d(np.asarray(value, dtype=float))
    rows, columns = array.shape if array.ndim > 1 else (len(array), 1)
    lines = (" ".join(f"{number:.{digits}g}" for number in row) for row in np.atleast_2d(array))
    return f"array {name} {rows} {columns}\n" + "".join(f"{line}\n" for line in lines)


def write(name: str, entries: Mapping[str, ArrayLike], digits: int = 9) -> None:
    """Saves text, numbers, vectors and matrices as NAME.txt. Nine digits keep a float32 exactly."""
    FOLDER.mkdir(exist_ok=True)
    text = "".join(_entry(key, value, digits) for key, value in entries.items())
    (FOLDER / f"{name}.txt").write_text(text)


def blobs(
    counts: Sequence[int], columns: int, gap: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled Gaussian classes, with class c centred on c * gap in the first two columns.

    Values have four decimals, so a fixture holds them exactly. They are not standardised: cimbal
    standardises what it is given, so pass the peer `standardised(x)`.
    """
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(counts)), counts))
    x = random.normal(size=(len(y), columns))
    x[:, :2] += gap * y[:, None]
    return x.round(4), y


def standardised(x: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    """`x` in units of the mean and deviation of `like`, or of its own."""
    basis = x if like is None else like
    return np.asarray((x - basis.mean(axis=0)) / basis.std(axis=0))
