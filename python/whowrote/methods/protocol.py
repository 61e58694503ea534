"""What a method must do. Ranking, calibration, storage and reports are written on top of this."""

from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.text import Texts
from whowrote.data.training import Training
from whowrote.results.explanation import Contribution, Places


@dataclass(frozen=True)
class Parameters:
    """All that training learnt: JSON values, and contiguous arrays that may be memory-mapped."""

    values: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


class Method(Protocol):
    """A frozen dataclass whose fields are the method's own settings, all JSON values.

    It checks them when it is made.
    """

    def train(self, training: Training, like: Parameters | None = None) -> Parameters:
        """A trial's model is built `like` the final one, wherever size would decide a rule."""

    def open(self, parameters: Parameters) -> Scorer:
        """The native scorer. The parameters may come from a file, so they are checked."""

    def contributions(
        self, parameters: Parameters, scorer: Scorer, texts: Texts, author: int
    ) -> list[Contribution]:
        """The features of `texts`, pooled, that count for and against `author`."""

    def locate(
        self, parameters: Parameters, texts: Texts, features: list[Contribution]
    ) -> list[Places]:
        """Where each of these features occurs in other texts."""
