"""Rows that share a code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def run_starts(codes: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """Where each code's run starts once the codes are sorted, and then the end."""
    return np.concatenate([[0], np.cumsum(np.bincount(codes))]).astype(np.int64)


def rows_by_code(codes: NDArray[np.integer[Any]]) -> list[NDArray[np.int64]]:
    """For each code from 0 up, the rows that have it, in order."""
    return np.split(np.argsort(codes, kind="stable"), run_starts(codes)[1:-1])
