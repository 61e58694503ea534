"""When a growing account is looked at, and which of its texts are seen.

Looking after every comment would multiply false alarms. A feed and calibration's trials keep to
this one schedule, so that the trials measure what a feed will meet.
"""

from collections.abc import Iterator, Sequence

# Judgements. An account is looked at when its text has grown by this factor; a look then sees its
# latest texts, as far as so many characters.
GROWTH = 1.4
WINDOW = 5000
# However short they are.
MOST_TEXTS = 100


def is_due(characters: int, at_last_look: int) -> bool:
    return characters > GROWTH * at_last_look


def window_start(lengths: Sequence[int]) -> int:
    """The first of these texts that a look sees. It always sees the last."""
    first, held = max(0, len(lengths) - MOST_TEXTS), sum(lengths[-MOST_TEXTS:])
    while held > WINDOW and first < len(lengths) - 1:
        held -= lengths[first]
        first += 1
    return first


def looks(lengths: Sequence[int]) -> Iterator[slice]:
    """Every look at an account that posts texts of these lengths."""
    characters = at_last_look = 0
    for count, length in enumerate(lengths, 1):
        characters += length
        if is_due(characters, at_last_look):
            at_last_look = characters
            yield slice(window_start(lengths[:count]), count)
