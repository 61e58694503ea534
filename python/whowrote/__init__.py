"""Authorship attribution for short Internet comments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whowrote.data.version import VERSION

if TYPE_CHECKING:
    from whowrote import metrics as metrics
    from whowrote.attributor import Attributor as Attributor
    from whowrote.attributor import load as load
    from whowrote.corpus import read as read
    from whowrote.data.corpus import Corpus as Corpus
    from whowrote.data.errors import WhowroteError as WhowroteError
    from whowrote.evaluation import evaluate as evaluate
    from whowrote.features import count_features as count_features
    from whowrote.linking import link as link
    from whowrote.ranking import Ranking as Ranking

__version__ = VERSION

# Imported on first use, so that scoring one comment does not pay for SciPy or Arrow.
_HOMES = {
    "Attributor": "attributor",
    "Corpus": "data.corpus",
    "Ranking": "ranking",
    "WhowroteError": "data.errors",
    "count_features": "features",
    "evaluate": "evaluation",
    "link": "linking",
    "load": "attributor",
    "metrics": "metrics",
    "read": "corpus",
}
__all__ = [
    "Attributor",
    "Corpus",
    "Ranking",
    "WhowroteError",
    "count_features",
    "evaluate",
    "link",
    "load",
    "metrics",
    "read",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'whowrote' has no attribute {name!r}")
    home = import_module(f"whowrote.{_HOMES[name]}")
    return home if name == _HOMES[name] else getattr(home, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
