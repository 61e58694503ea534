"""Finds the passages and habits for and against an author."""

import re
from typing import Any

import numpy as np

from whowrote._core import ranking as native
from whowrote._core.text import Texts
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.preparation import prepare
from whowrote.data.queries import as_texts
from whowrote.model import Model
from whowrote.model.examples import Examples
from whowrote.model.habits import HabitFinder
from whowrote.results.explanation import Contribution, Explanation, Quote, Span
from whowrote.results.remarks import Doubt, Removed


def explain(
    model: Model, given: Texts, author: Any, rival: Any, habits: int, known: Corpus | None
) -> Explanation:
    first = model.place_of(author)
    second = None if rival is None else model.place_of(rival)
    account = model.pipeline.account(given, first)
    texts = Texts(account.texts)
    scores = native.score(model.scorer, texts, np.array([0, len(texts)]), 1)[0]
    score, found = float(scores[first]), _contributions(model, texts, first)
    if second is not None:
        score -= float(scores[second])
        for own, other in zip(found, _contributions(model, texts, second), strict=True):
            own.weight -= other.weight
    found.sort(key=lambda contribution: -abs(contribution.weight))
    shown = texts.as_read()
    examples = model.examples if known is None else _examples_in(known, model)
    finder = HabitFinder(model, shown, examples, first, habits)
    in_favour = [c for c in found if c.weight > 0]
    text, start, end = account.passage
    return Explanation(
        author=author,
        rival=rival,
        score=score,
        texts=shown,
        contributions=found,
        spans=_spans(shown, found),
        habits_for=finder.strongest(in_favour, first),
        habits_against=finder.strongest([c for c in found if c.weight < 0], second),
        habits_missing=finder.missing(found),
        removed=Removed(account.removed),
        is_apart=account.is_apart,
        doubt=Doubt(account.doubt),
        support=account.support,
        strongest_passage=Quote.at(shown[text], start, end) if end else None,
        rests_on=finder.wording_outside(in_favour, account.passage),
    )


def _examples_in(known: Corpus, model: Model) -> Examples:
    """Labels are matched as text, as a file gives them. Other writers are the population."""
    if not isinstance(known, Corpus) or known.authors is None:
        raise WhowroteError("known must be a Corpus of texts with their authors")
    places = {str(label): place for place, label in enumerate(model.classes.tolist())}
    authors = np.array([places.setdefault(str(a), len(places)) for a in known.authors], np.int32)
    rows = Examples.chosen_rows(authors)
    texts = prepare(
        as_texts([known.texts[row] for row in rows.tolist()]), model.guards.keep_quotes
    ).texts
    return Examples.of(texts, authors[rows])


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
