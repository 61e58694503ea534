"""Dates as an order."""

from datetime import UTC, date, datetime
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.data.columns import Column, as_list, is_missing
from whowrote.data.errors import WhowroteError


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
