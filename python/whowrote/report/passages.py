"""The part of a questioned text that a report shows, shaded by its weight."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from whowrote.results.explanation import Explanation

# Judgements: about six printed pages, and as many shades as the eye tells apart.
MOST_CHARACTERS, MOST_TEXTS, SHADES = 20_000, 200, 4
Passage = list[tuple[str, int]]


def excerpt(texts: Iterable[str]) -> list[str]:
    """The start of the texts, cut between words. Explaining takes far more memory than judging."""
    kept: list[str] = []
    room = MOST_CHARACTERS
    for text in texts:
        if len(text) > room:
            start = text[:room]
            cut = max(start.rfind(" "), start.rfind("\n"))
            return [*kept, start[:cut] if cut > room // 2 else start]
        kept.append(text)
        room -= len(text)
        if len(kept) == MOST_TEXTS or not room:
            break
    return kept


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
