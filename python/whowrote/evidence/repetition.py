"""Text that recurs: repeats, a writer's boilerplate, and passages of other texts."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core import guards as native
from whowrote._core.text import Texts
from whowrote.data.preparation import Prepared
from whowrote.data.runs import run_starts
from whowrote.data.training import Training

Writers = NDArray[np.int32]  # A code for each text.


class Boilerplate(NamedTuple):
    texts: Texts  # Without it.
    removed: NDArray[np.uint8]
    arrays: dict[str, NDArray[Any]]  # By which the pipeline knows it again.


def by_writer(texts: Texts, writers: Writers) -> tuple[Texts, NDArray[np.int64]]:
    """The texts in order of writer, and where each writer's start."""
    return texts.take(np.argsort(writers, kind="stable")), run_starts(writers)


def _as_given(writers: Writers) -> NDArray[np.int64]:
    """The rows that undo `by_writer`."""
    return np.argsort(np.argsort(writers, kind="stable"))


def is_repeat(texts: Texts, writers: Writers, threads: int = 1) -> NDArray[np.bool_]:
    """Whether each text repeats an earlier one by its writer, word for word or lightly edited."""
    return native.repeats(*by_writer(texts, writers), threads).astype(bool)[_as_given(writers)]


def without_boilerplate(texts: Texts, writers: Writers, threads: int = 1) -> Boilerplate:
    """The texts without the lines that their writer repeats. Leave out repeats first."""
    found, rows = native.boilerplate(*by_writer(texts, writers), threads), _as_given(writers)
    return Boilerplate(found["texts"].take(rows), found["removed"][rows], found["arrays"])


def without_passages(texts: Texts, known: Texts, threads: int = 1) -> Prepared:
    """The texts without the passages that `known` holds, even edited or disguised."""
    return Prepared(**native.without_passages(texts, known, threads))


def with_texts(training: Training, texts: Texts, kept: NDArray[np.bool_] | bool = True) -> Training:
    """With these texts for its own, less the empty ones. Every author keeps a row."""
    kept = (texts.lengths() > 0) & kept
    firsts = np.unique(training.authors, return_index=True)[1]
    kept[firsts[np.bincount(training.authors, kept) == 0]] = True
    return replace(training, texts=texts).take(np.flatnonzero(kept))


def with_some_boilerplate(training: Training, found: Boilerplate) -> Training:
    """With boilerplate left in half of an author's texts at most.

    Greetings and sign-offs help to order the suspects. But a method that finds one in every text
    learns nothing else of its writer, who could then never be matched.
    """
    authors, rows = (
        training.authors,
        np.flatnonzero((found.removed > 0) & (found.texts.lengths() > 0)),
    )
    marked = np.bincount(authors[rows], minlength=training.author_count)
    excess = np.maximum(marked - (np.bincount(authors) + 1) // 2, 0)
    if not excess.any():
        return training
    # The texts that lose it are evenly spread over the author's history.
    places = _as_given(authors[rows]) - (np.cumsum(marked) - marked)[authors[rows]]
    lost = rows[places * excess[authors[rows]] % marked[authors[rows]] < excess[authors[rows]]]
    strings = np.array(training.texts.as_read(), object)
    strings[lost] = found.texts.take(lost).as_read()
    return replace(training, texts=Texts(strings.tolist()))
