"""The part of a questioned text that a report shows, shaded by its weight."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from whowrote.results.explanation import Explanation

# Judgements: about six printed pages, and as many shades as the eye tells apart.
MOST_CHARACTERS, MOST_TEXTS, SHADES = 20_000, 200, 4
MOST_LEFT_OUT, LONGEST_LEFT_OUT = 8, 200  # Judgements: a quarter of a page.
MOST_ALIGNED = 1500  # Words. Aligning more can take seconds.
Passage = list[tuple[str, int]]


def excerpt(texts: Iterable[str]) -> list[str]:
    """The start of the texts, cut between words. Explaining takes far more memory than judging."""
    kept: list[str] = []
    room = MOST_CHARACTERS
    for text in texts:
        if len(text) > room:
            return [*kept, _start_of(text, room)]
        kept.append(text)
        room -= len(text)
        if len(kept) == MOST_TEXTS or not room:
            break
    return kept


def left_out(given: list[str], judged: list[str]) -> list[str]:
    """The longest runs of words that were taken out or replaced, in their order."""
    before, after = (" ".join(texts).split() for texts in (given, judged))
    edits = SequenceMatcher(None, before[:MOST_ALIGNED], after[:MOST_ALIGNED]).get_opcodes()
    if len(before) > MOST_ALIGNED:
        edits.pop()  # The cut made it.
    runs = {" ".join(before[start:end]): None for kind, start, end, *_ in edits if kind != "equal"}
    longest = set(sorted(runs, key=len)[-MOST_LEFT_OUT:])
    return [_start_of(run, LONGEST_LEFT_OUT, "…") for run in runs if run and run in longest]


def _start_of(text: str, room: int, mark: str = "") -> str:
    if len(text) <= room:
        return text
    cut = max(text.rfind(" ", 0, room), text.rfind("\n", 0, room))
    return text[: cut if cut > room // 2 else room] + mark


def shaded(explanation: Explanation) -> list[Passage]:
    """Each text as runs with a shade, from -SHADES (against) to SHADES (for)."""
    weights = np.array([span.weight for span in explanation.spans])
    # The strongest few words must not make all the others pale.
    strong = max(np.quantile(np.abs(weights), 0.97), 1e-12) if len(weights) else 1
    shades = np.trunc(np.clip(weights / strong, -1, 1) * SHADES).astype(int).tolist()
    return [
        [(explanation.texts[text][span.start : span.end], shade) for span, shade in runs]
        for text, runs in groupby(zip(explanation.spans, shades, strict=True), lambda x: x[0].text)
    ]
