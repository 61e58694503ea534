"""Files and tables in, `Corpus` out."""

from whowrote.corpus.whole import read

__all__ = ["read"]
