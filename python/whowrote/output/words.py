"""Numbers and names in sentences."""

from collections.abc import Sequence
from typing import Any

MOST_NAMED = 20  # A judgement: two lines.


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[Any]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(map(str, names[:MOST_NAMED])) + f" and {more:,} more" * (more > 0)
