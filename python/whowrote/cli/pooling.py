"""Which questioned texts are one writer's, for the verbs that weigh a writer as a whole."""

from typing import Any, NamedTuple

from whowrote.cli.questions import Batch
from whowrote.corpus.people import is_placeholder
from whowrote.output.terminal import note

TOGETHER = "none"  # The --group-by that pools every text.


class Pools(NamedTuple):
    groups: list[int]  # For each text, its pool's place.
    ids: list[Any]  # For each pool.


def pools_of(batch: Batch) -> Pools:
    """By the batch's groups or writers. A text with no writer among named ones stands alone."""
    names = batch.groups or batch.writers
    if names is None:
        return Pools([0] * len(batch.texts), [batch.name])
    nobody = set() if batch.groups else {None, *filter(is_placeholder, set(names))}
    keys = [(row,) if name in nobody else name for row, name in enumerate(names)]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    if len(places) > 1 and not batch.groups:
        note(f"Judging {len(places):,} writers apart; --group-by {TOGETHER} pools all the texts.")
    ids = [batch.ids[key[0]] if isinstance(key, tuple) else key for key in places]
    return Pools([places[key] for key in keys], ids)
