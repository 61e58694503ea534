"""Rows that nobody can be held to: those with no writer, or no words of their own."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.people import PLACEHOLDERS, is_placeholder

PLACEHOLDER_TEXTS = ("[deleted]", "[removed]")


class Sieve:
    """Leaves out the rows that have no real `label` or text, and counts them."""

    def __init__(self, wanted: Wanted, label: str, noun: str | None = None) -> None:
        self.wanted, self.label, self.noun = wanted, label, noun or label
        self.counts, self.firsts = Counter[str](), dict[str, str]()

    def __call__(self, chunk: Chunk) -> Chunk:
        labels, texts = chunk.columns.get(self.label) or [None] * len(chunk), chunk.columns["text"]
        if self._is_sound(labels, texts):
            return chunk
        reasons = {f"no {self.noun}": [row for row, name in enumerate(labels) if name is None]}
        if not self.wanted.questioned:
            reasons["no text of their own"] = [
                row for row, text in enumerate(texts) if not text or text.isspace()
            ]
        if not self.wanted.options.keep_placeholders:
            names = set(filter(is_placeholder, set(labels)))
            reasons["a placeholder such as [deleted] (--keep-placeholders keeps them)"] = [
                row
                for row, (name, text) in enumerate(zip(labels, texts, strict=True))
                if name in names or text in PLACEHOLDER_TEXTS
            ]
        for reason, rows in reasons.items():
            if rows:
                self.counts[reason] += len(rows)
                first = chunk.where(rows[0]).removeprefix(f"{self.wanted.place}: ")
                self.firsts.setdefault(reason, first)
        return chunk.without({row for rows in reasons.values() for row in rows})

    def _is_sound(self, labels: Sequence[Any], texts: Sequence[str]) -> bool:
        """Whether no row is left out, found with no loop in Python."""
        return (
            all(labels)
            and PLACEHOLDERS.isdisjoint(map(str.casefold, labels))
            and not any(text in texts for text in PLACEHOLDER_TEXTS)
            and (self.wanted.questioned or (all(texts) and not any(map(str.isspace, texts))))
        )

    def add_notes(self) -> None:
        for reason, count in self.counts.items():
            self.wanted.tally.left_out[f"row(s) with {reason}, first at {self.firsts[reason]}"] = (
                count
            )
