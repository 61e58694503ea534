"""The result of `whowrote.compare`."""

from dataclasses import dataclass
from typing import Literal

from whowrote.results.verification import Verification

Route = Literal["style vector", "population"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Verification):
    """Evidence that the known texts' writer wrote the questioned ones, rather than somebody else.

    By the style vector, `score` is the cosine of the two sides' vectors.
    """

    route: Route


@dataclass(frozen=True)
class Trials:
    """How the style vector's ratios did on corpora that were held out of its training."""

    is_covered: bool  # Whether training had the language.
    shortest: int  # Characters on the shorter side.
    longest: int
    pairs: int
    cllr: float
    same: list[float]  # Sorted log10 ratios at evenly spaced shares, for one writer.
    different: list[float]  # For two.
