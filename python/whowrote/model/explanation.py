"""Finds the passages and habits for and against an author."""

import re
from typing import Any

import numpy as np

from whowrote._core import ranking as native
from whowrote._core.text import Texts
from whowrote.model import Model
from whowrote.results.explanation import Contribution, Explanation, Habit, Quote, Span

MOST_QUOTES = 2


def explain(model: Model, texts: Texts, author: Any, rival: Any, habits: int) -> Explanation:
    first = model.place_of(author)
    second = None if rival is None else model.place_of(rival)
    scores = native.score(model.scorer, texts, np.array([0, len(texts)]), 1)[0]
    score, found = float(scores[first]), _contributions(model, texts, first)
    if second is not None:
        score -= float(scores[second])
        for own, other in zip(found, _contributions(model, texts, second), strict=True):
            own.weight -= other.weight
    found.sort(key=lambda contribution: -abs(contribution.weight))
    shown = texts.as_read()
    return Explanation(
        author,
        rival,
        score,
        shown,
        found,
        _spans(shown, found),
        _habits(model, shown, [c for c in found if c.weight > 0], first, habits),
        _habits(model, shown, [c for c in found if c.weight < 0], second, habits),
    )


def _contributions(model: Model, texts: Texts, author: int) -> list[Contribution]:
    return model.method.contributions(model.parameters, model.scorer, texts, author)


def _spans(texts: list[str], contributions: list[Contribution]) -> list[Span]:
    """Spreads each weight evenly over the characters where its feature occurs."""
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    places = np.concatenate([np.zeros((0, 3), np.int64), *(c.places for c in contributions)])
    counts = [len(c.places) for c in contributions]
    shares = np.repeat([c.weight / max(len(c.places), 1) for c in contributions], counts)
    starts = offsets[places[:, 0]] + places[:, 1]
    widths = np.maximum(places[:, 2] - places[:, 1], 1)
    size = offsets[-1] + 1
    steps = np.bincount(starts, shares / widths, size) - np.bincount(
        starts + widths, shares / widths, size
    )
    running = np.concatenate([[0], np.cumsum(np.cumsum(steps))])
    spans: list[Span] = []
    for number, text in enumerate(texts):
        # A word takes the space after it; text without spaces goes a few characters at a time.
        cuts = [
            0,
            *(
                found.end()
                for found in re.finditer(
                    r"\s*(?:[\u2e80-\u9fff]{1,2}|[^\s\u2e80-\u9fff]+)\s*|\s+", text
                )
            ),
        ]
        totals = running[offsets[number] + np.array([*cuts[:-1], len(text) + 1])]
        spans += map(Span, [number] * len(cuts), cuts, cuts[1:], np.diff(totals).tolist())
    return spans


def _habits(
    model: Model, texts: list[str], contributions: list[Contribution], owner: int | None, most: int
) -> list[Habit]:
    """The strongest contributions that do not overlap, with examples by `owner` if there is one."""
    known = [] if owner is None or most == 0 else model.examples.by(owner)
    elsewhere = {
        (c.kind, c.feature): c.places for c in _contributions(model, Texts(known), owner or 0)
    }
    habits: list[Habit] = []
    taken: list[tuple[int, int, int]] = []
    for contribution in contributions:
        if len(habits) == most:
            break
        seen = None
        if len(contribution.places):
            text, start, end = contribution.places[0].tolist()
            if start == end or any(t == text and s < end and start < e for t, s, e in taken):
                continue
            taken.append((text, start, end))
            seen = Quote.at(texts[text], start, end)
        places = elsewhere.get((contribution.kind, contribution.feature), contribution.places[:0])
        firsts = places[np.unique(places[:, 0], return_index=True)[1][:MOST_QUOTES]].tolist()
        examples = [Quote.at(known[number], s, e) for number, s, e in firsts]
        habits.append(
            Habit(contribution.kind, contribution.feature, contribution.weight, seen, examples)
        )
    return habits
