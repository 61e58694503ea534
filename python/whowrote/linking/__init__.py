"""Finding accounts that share a writer."""

from whowrote.linking.search import link
from whowrote.results.links import Copy, Links

__all__ = ["Copy", "Links", "link"]
