"""Measuring a method on a corpus, and the papers' experiments."""

from whowrote.evaluation.run import evaluate
from whowrote.results.evaluation import Evaluation, Table

__all__ = ["Evaluation", "Table", "evaluate"]
