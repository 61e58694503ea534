"""Finding accounts that share a writer."""

from whowrote.linking.search import link
from whowrote.results.links import Copy, Links, Trait

__all__ = ["Copy", "Links", "Trait", "link"]
