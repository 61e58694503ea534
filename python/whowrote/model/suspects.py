"""Those of a model's authors who may be named."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from whowrote.data.columns import places_among


@dataclass(frozen=True, eq=False)
class Suspects:
    labels: NDArray[Any]
    places: tuple[int, ...] | None  # Among the scorer's authors, unless they are all of them.

    @classmethod
    def among(cls, classes: NDArray[Any], authors: int, names: tuple[Any, ...] | None) -> Self:
        """By default all of `classes`, which are the first of so many `authors`."""
        chosen = range(len(classes)) if names is None else places_among(classes, names, "author")
        places = sorted(set(chosen))
        labels = classes if len(places) == len(classes) else classes[places]
        return cls(labels, None if len(places) == authors else tuple(places))
