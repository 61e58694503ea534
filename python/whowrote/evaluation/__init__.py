"""Measuring a method on a corpus, and the papers' experiments."""

from whowrote.evaluation.results import Evaluation, Table
from whowrote.evaluation.run import evaluate

__all__ = ["Evaluation", "Table", "evaluate"]
