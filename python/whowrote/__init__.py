"""Authorship attribution for short Internet comments."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whowrote.data.version import VERSION

if TYPE_CHECKING:
    from whowrote import metrics as metrics
    from whowrote.attributor import Attributor as Attributor
    from whowrote.attributor import load as load
    from whowrote.comparison.embedding import embed as embed
    from whowrote.comparison.routes import compare as compare
    from whowrote.corpus import read as read
    from whowrote.data.corpus import Corpus as Corpus
    from whowrote.data.errors import WhowroteError as WhowroteError
    from whowrote.evaluation import evaluate as evaluate
    from whowrote.features import count_features as count_features
    from whowrote.linking import link as link
    from whowrote.ranking import Ranking as Ranking
    from whowrote.report.pictures import style_map as style_map

__version__ = VERSION

# Imported on first use, so that scoring one comment does not pay for SciPy or Arrow.
_HOMES = {
    "Attributor": "attributor",
    "Corpus": "data.corpus",
    "Ranking": "ranking",
    "WhowroteError": "data.errors",
    "compare": "comparison.routes",
    "count_features": "features",
    "embed": "comparison.embedding",
    "evaluate": "evaluation",
    "link": "linking",
    "load": "attributor",
    "metrics": "metrics",
    "read": "corpus",
    "style_map": "report.pictures",
}
__all__ = [
    "Attributor",
    "Corpus",
    "Ranking",
    "WhowroteError",
    "compare",
    "count_features",
    "embed",
    "evaluate",
    "link",
    "load",
    "metrics",
    "read",
    "style_map",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'whowrote' has no attribute {name!r}")
    home = import_module(f"whowrote.{_HOMES[name]}")
    return home if name == _HOMES[name] else getattr(home, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
