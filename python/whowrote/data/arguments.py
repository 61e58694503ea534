"""Checks on the numbers and flags that callers pass."""

import os
from numbers import Integral, Real
from typing import Any

import numpy as np

from whowrote.data.errors import WhowroteError

MOST_THREADS = 1024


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
    if type(threads) is int and 0 < threads <= MOST_THREADS:
        return threads
    if threads is not None:
        return min(whole_number(threads, "threads", 1), MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
