"""Checks on what callers pass: lists, NumPy, pandas, Polars and Arrow columns, and numbers."""

import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from datetime import UTC, date, datetime
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.errors import WhowroteError

Column = Iterable[Any]


def as_list(column: Column, name: str, length: int | None = None) -> list[Any]:
    """One column as a list, which must have `length` entries if that is given."""
    if isinstance(column, str | bytes | Mapping | Set) or not hasattr(column, "__iter__"):
        raise WhowroteError(f"{name} must be a list or a column, not {type(column).__name__}")
    if len(getattr(column, "shape", (0,))) != 1:
        raise WhowroteError(f"{name} must be one column, not a table")
    for converter in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, converter):
            column = getattr(column, converter)()
            break
    values = column if isinstance(column, list) else list(column)
    if length is not None and len(values) != length:
        raise WhowroteError(f"{length} texts but {len(values)} {name}; give one for each text")
    return values


def as_texts(texts: Column | Texts) -> Texts:
    """Checked, normalised texts. A lone string is one text."""
    if isinstance(texts, Texts):
        return texts
    return Texts([texts] if isinstance(texts, str) else as_list(texts, "texts"))


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value.
        return True


def label_array(labels: list[Any]) -> NDArray[Any]:
    """Numbers as a numeric array; anything else as objects, so that strings stay whole."""
    if {type(label) for label in labels} in ({int}, {float}, {bool}):
        return np.array(labels)
    return np.fromiter(labels, dtype=object, count=len(labels))


def encode(
    column: Column, name: str, length: int, *, sort: bool = False
) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The distinct labels, sorted or in order of appearance, and each row's place among them."""
    values = as_list(column, name, length)
    try:
        labels = list(dict.fromkeys(values))
        for label in filter(is_missing, labels):
            row = next(row for row, value in enumerate(values) if value is label)
            raise WhowroteError(f"{name}[{row}] is missing; drop that row or fill it in")
        labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
        if sort:
            labels.sort()
    except TypeError as error:
        raise WhowroteError(f"{name} must be all strings or all numbers ({error})") from None
    place = {label: code for code, label in enumerate(labels)}
    return label_array(labels), np.fromiter(map(place.__getitem__, values), np.int32, length)


def place_among(labels: NDArray[Any], label: Any, kind: str) -> int:
    known = labels.tolist()
    if is_missing(label) or label not in known:
        from difflib import get_close_matches

        near = get_close_matches(str(label), list(map(str, known)), cutoff=0)
        raise WhowroteError(f"no known {kind} {label!r}; the nearest names are {', '.join(near)}")
    return int(known.index(label))


def topic_codes(topics: Column | None, length: int) -> NDArray[np.int32]:
    """A code for each topic, and one of its own for each text that has none."""
    if topics is None:
        return np.arange(length, dtype=np.int32)
    values = as_list(topics, "topics", length)
    alone = (object() if is_missing(topic) or topic == "" else topic for topic in values)
    return encode(alone, "topics", length)[1]


def timestamps(dates: Column, length: int) -> NDArray[np.float64]:
    """Numbers in the order of the dates, NaN where one is missing."""
    values = as_list(dates, "dates", length)
    seconds = {}
    for value in dict.fromkeys(values):
        try:
            seconds[value] = _timestamp(value)
        except (ValueError, TypeError):
            raise WhowroteError(
                f"dates[{values.index(value)}] is {value!r}; give dates, numbers, or ISO 8601 "
                "text such as 2024-01-31"
            ) from None
    return np.fromiter(map(seconds.__getitem__, values), np.float64, length)


def _timestamp(value: Any) -> float:
    if is_missing(value) or value == "":
        return np.nan
    if isinstance(value, Real):
        return float(value)
    moment = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else value)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def time_order(dates: Column | None, length: int) -> NDArray[np.int64]:
    """Rows from oldest to newest. One without a date stays after the row before it."""
    if dates is None:
        return np.arange(length)
    times = timestamps(dates, length)
    last_dated = np.maximum.accumulate(np.where(np.isnan(times), 0, np.arange(length)))
    return np.argsort(np.nan_to_num(times[last_dated], nan=-np.inf), kind="stable")


def run_starts(codes: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Where each code's run starts once the codes are sorted, and then the end."""
    return np.concatenate([[0], np.cumsum(np.bincount(codes))]).astype(np.int64)


def rows_by_code(codes: NDArray[np.integer[Any]]) -> list[NDArray[np.int64]]:
    """For each code from 0 up, the rows that have it, in order."""
    return np.split(np.argsort(codes, kind="stable"), run_starts(codes)[1:-1])


@dataclass(frozen=True)
class Queries:
    """Texts in query order: query i is texts[starts[i]:starts[i + 1]]."""

    texts: Texts
    starts: NDArray[np.int64]
    ids: NDArray[Any]


def as_queries(texts: Column | Texts, groups: Column | None = None) -> Queries:
    batch = as_texts(texts)
    if groups is None:
        return Queries(batch, np.arange(len(batch) + 1), np.arange(len(batch)))
    ids, codes = encode(groups, "groups", len(batch))
    return Queries(batch.take(np.argsort(codes, kind="stable")), run_starts(codes), ids)


def as_one_query(texts: Column) -> Queries:
    batch = as_texts(texts)
    if len(batch) == 0:
        raise WhowroteError("there are no questioned texts; give at least one")
    return Queries(batch, np.array([0, len(batch)]), np.arange(1))


def whole_number(value: Any, name: str, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise WhowroteError(f"{name} must be a whole number of at least {minimum}, not {value!r}")
    return int(value)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise WhowroteError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def positive_number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 1e-9 <= float(value) <= 1e9:
        raise WhowroteError(f"{name} must be a positive number, from 1e-9 to 1e9, not {value!r}")
    return float(value)


def share(value: Any, name: str, *, zero: bool = False, one: bool = False) -> float:
    """A number between 0 and 1; `zero` and `one` admit the ends."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if 0 < number < 1 or (zero and number == 0) or (one and number == 1):
            return number
    low, high = "at least 0" if zero else "above 0", "at most 1" if one else "below 1"
    raise WhowroteError(f"{name} must be {low} and {high}, not {value!r}")


def thread_count(threads: int | None) -> int:
    """`threads`, or every core that this process may use."""
    if threads is not None:
        return min(whole_number(threads, "threads", 1), 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
