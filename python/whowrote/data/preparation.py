"""Taking out of texts what their writers did not type as prose. cpp/text/ does the work."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core import preparation as native
from whowrote._core.text import Texts


class Prepared(NamedTuple):
    texts: Texts
    removed: NDArray[np.uint8]  # For each text, the flags of `Removed`.


def prepare(texts: Texts, keep_quotes: bool = False, threads: int = 1) -> Prepared:
    """Without quoted replies, markup or invisible characters, and with addresses reduced."""
    return Prepared(**native.prepare(texts, keep_quotes, only_quotes=False, threads=threads))


def without_quotes(strings: list[str]) -> list[str]:
    """Without quoted replies, and otherwise as given. A text that quotes nothing is not copied."""
    own = Prepared(**native.prepare(Texts(strings), keep_quotes=False, only_quotes=True, threads=1))
    rows, result = np.flatnonzero(own.removed), list(strings)
    for row, text in zip(rows.tolist(), own.texts.take(rows).as_read(), strict=True):
        result[row] = text
    return result
