"""Finding accounts that share a writer."""

from whowrote.linking.links import Copy, Links
from whowrote.linking.search import link

__all__ = ["Copy", "Links", "link"]
