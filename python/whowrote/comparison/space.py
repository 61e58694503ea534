"""The style vector's weights, which `python -m tools.style` trains."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import style
from whowrote._core.text import Texts

WEIGHTS_FILE = Path(__file__).with_name("style.npz")

Body = Sequence[str]


def packed(bodies: Sequence[Body]) -> tuple[Texts, NDArray[np.int64]]:
    starts = np.cumsum([0, *map(len, bodies)], dtype=np.int64)
    return Texts([text for body in bodies for text in body]), starts


@dataclass(frozen=True, eq=False)
class Space:
    """Hashes and numbers only."""

    keys: NDArray[np.uint32]
    common_tokens: NDArray[np.uint32]
    rows: NDArray[np.int8]  # For each key, what it adds to a vector.
    bands: NDArray[np.uint8]  # Whether each n-gram is rare, middling or common.
    # The vectors of a sample of the training writers, times 127: as typed, then as bare words.
    cohorts: NDArray[np.int8]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {name: getattr(self, name) for name in self.__dataclass_fields__}
        np.savez(path, **arrays)

    @cached_property
    def vocabulary(self) -> style.Vocabulary:
        return style.Vocabulary(self.keys, self.common_tokens)

    @cached_property
    def encoder(self) -> style.Encoder:
        return style.Encoder(self.vocabulary, self.rows)

    @cached_property
    def cohort_vectors(self) -> NDArray[np.float32]:
        return np.asarray(self.cohorts / np.float32(127), np.float32)

    def embed(self, bodies: Sequence[Body]) -> NDArray[np.float32]:
        return self.encoder.embed(*packed(bodies), threads=1)

    def overlaps(self, parts: Sequence[Body]) -> NDArray[np.uint32]:
        return self.vocabulary.overlaps(*packed(parts), self.bands)


@cache
def shipped_space() -> Space:
    return Space.load(WEIGHTS_FILE)
