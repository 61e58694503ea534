"""Files and tables in, `Corpus` out."""

from whowrote.corpus.corpus import Corpus
from whowrote.corpus.whole import read

__all__ = ["Corpus", "read"]
