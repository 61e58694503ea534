"""Who is who: names that stand for nobody, and two people who have one name."""

from collections import defaultdict
from collections.abc import Iterable

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import PERSON_ROLES
from whowrote.corpus.tally import Tally

PLACEHOLDERS = frozenset(
    (
        "[deleted]",
        "[removed]",
        "[deleted user]",
        "[deleted by user]",
        "<deleted>",
        "(deleted)",
        "deleted user",
        "deleted account",
        "[unknown]",
        "<unk>",
        "[anonymous]",
        "anonymous",
    )
)
Person = tuple[str | None, str]  # A service, and its id for someone.


def is_placeholder(name: str | None) -> bool:
    return name is not None and name.casefold() in PLACEHOLDERS


class People:
    """Labels from names and ids. A label, once given, never changes, so a feed can use them."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.names: dict[Person, str] = {}
        self.holders = defaultdict[tuple[str | None, str], set[str]](set)
        self.labels: dict[tuple[str | None, str | None, str | None], str | None] = {}

    def label(self, chunks: Iterable[Chunk]) -> None:
        """Replaces the chunks' names by labels, and drops their columns of ids."""
        found = [
            (chunk, role, chunk.columns.pop(person))
            for chunk in chunks
            for role, person in PERSON_ROLES.items()
            if person in chunk.columns
        ]
        pairs = [dict.fromkeys(zip(c.columns[role], ids, strict=True)) for c, role, ids in found]
        new = dict.fromkeys(
            key
            for (chunk, _, _), distinct in zip(found, pairs, strict=True)
            for pair in distinct
            if (key := (chunk.origin.service, *pair)) not in self.labels
        )
        known = [(s, name, id) for s, name, id in new if name and id and not is_placeholder(name)]
        for service, name, id in known:
            # A table's ids, and addresses that nobody checked, only ever keep people apart.
            if service and "@" not in id and self.names.get((service, id), id) == id:
                self.names[service, id] = name
        for service, name, id in known:
            self.holders[service, self.names.get((service, id), name)].add(id)
        self.labels |= {key: key[1] for key in new} | {key: self._label(*key) for key in known}
        for (chunk, role, ids), distinct in zip(found, pairs, strict=True):
            labels = {pair: self.labels[(chunk.origin.service, *pair)] for pair in distinct}
            if any(label != name for (name, _), label in labels.items()):
                chunk.columns[role] = [
                    labels[p] for p in zip(chunk.columns[role], ids, strict=True)
                ]

    def _label(self, service: str | None, name: str, id: str) -> str:
        name = self.names.get((service, id), name)
        if len(self.holders[service, name]) == 1 or id == name:
            return name
        self.tally.remark('people who share a name are told apart by their ids, as in "Sam (12)"')
        return f"{name} ({id.removeprefix(f'{name}, ')})"
