"""The files that a name stands for."""

import glob
from pathlib import Path

STDIN = "-"


def matching(name: str) -> list[str]:
    """A pattern's matches in order. A name that exists is never taken for a pattern."""
    if name == STDIN or Path(name).exists():
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 (it may be absolute)
