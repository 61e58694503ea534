"""A caller's columns as batches of comments, all checked before any is taken in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from whowrote._core.text import Texts
from whowrote._core.watching import Batch
from whowrote.data.columns import Column, as_list, is_missing
from whowrote.data.defaults import BATCH_SIZE
from whowrote.data.errors import WhowroteError
from whowrote.data.preparation import prepare
from whowrote.data.queries import as_texts
from whowrote.evidence.looks import WINDOW


def batches_of(
    texts: Column, accounts: Column, ids: Column | None, keep_quotes: bool
) -> Iterator[tuple[Batch, list[Any]]]:
    """Each batch with its rows' accounts. A lone string is one comment."""
    checked = _bounded(as_texts(texts), keep_quotes)
    count = len(checked)
    names = _labels(accounts, "accounts", count)
    if None in names or "" in names:
        row = next(row for row, name in enumerate(names) if name in (None, ""))
        raise WhowroteError(f"accounts[{row}] is missing; drop that row or fill it in")
    own_ids = [None] * count if ids is None else _labels(ids, "ids", count)
    for start in range(0, count, BATCH_SIZE):
        rows = slice(start, start + BATCH_SIZE)
        part = checked if count <= BATCH_SIZE else checked.take(np.arange(*rows.indices(count)))
        yield Batch(part, names[rows], own_ids[rows]), names[rows]


def _bounded(texts: Texts, keep_quotes: bool) -> Texts:
    """A long text is prepared before it is cut, so that no quotation loses its marks."""
    long = np.flatnonzero(texts.lengths() > WINDOW)
    if len(long) == 0:
        return texts
    strings, prepared = texts.strings(), prepare(texts.take(long), keep_quotes).texts
    for row, text in zip(long.tolist(), prepared.as_read(), strict=True):
        strings[row] = text[:WINDOW]
    return Texts(strings)


def _labels(column: Column, name: str, length: int) -> list[Any]:
    values = as_list([column] if isinstance(column, str | int) else column, name, length)
    if set(map(type, values)) <= {str, int, type(None)}:
        return values
    return list(map(plain_label, values))


def plain_label(label: Any) -> Any:
    """None if it is missing. A whole number is the same whether or not a frame made it a float."""
    if is_missing(label):
        return None
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, float) and label.is_integer():
        if abs(label) >= 2**53:
            raise WhowroteError(f"{label!r} has lost digits as a float; give ids as strings")
        return int(label)
    return label
