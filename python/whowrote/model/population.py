"""Suspects and a population as one body of known text."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.preparation import prepare
from whowrote.data.queries import as_texts
from whowrote.data.training import Training
from whowrote.evidence.repetition import without_passages

# These are judgements. A text is a suspect's if this share of it is, and it is too long to recur
# by chance. An account is a suspect's with so many such texts, or this share of its own.
COPIED_SHARE, SHORTEST_COPY = 0.8, 30
ENOUGH_COPIES, ENOUGH_SHARE = 3, 0.25


def join(classes: NDArray[Any], suspects: Training, population: Corpus) -> Training:
    """The population's accounts are numbered after the suspects, and lose their labels."""
    if not isinstance(population, Corpus) or population.authors is None or len(population) == 0:
        raise WhowroteError(
            "population must be a Corpus of texts with their authors, such as whowrote.read gives"
        )
    names, others = Training.of(
        as_texts(population.texts),
        population.authors,
        population.topics,
        population.dates,
        role="population.authors",
    )
    taken = {str(label).casefold() for label in classes.tolist()}
    aside = np.array([str(name).casefold() in taken for name in names.tolist()]) | _hold_texts_of(
        suspects, others
    )
    if aside.any():
        logging.getLogger("whowrote").warning(
            "set aside %s account(s) of the population that have a suspect's name or texts",
            aside.sum(),
        )
    others = others.take(np.flatnonzero(~aside[others.authors]))
    return replace(
        suspects,
        texts=Texts(suspects.texts.as_read() + others.texts.as_read()),
        authors=np.concatenate([suspects.authors, others.authors + suspects.author_count]),
        author_count=suspects.author_count + others.author_count,
        topics=np.concatenate([suspects.topics, others.topics + len(suspects.topics)]),
    )


def _hold_texts_of(suspects: Training, others: Training) -> NDArray[np.bool_]:
    ours, theirs = (
        prepare(side.texts, threads=suspects.threads).texts for side in (suspects, others)
    )
    lengths = theirs.visible_lengths()
    left = without_passages(theirs, ours, suspects.threads).texts.visible_lengths()
    is_copy = np.isin(theirs.fingerprints(), ours.fingerprints()) | (
        left <= (1 - COPIED_SHARE) * lengths
    )
    copies = np.bincount(others.authors, is_copy & (lengths >= SHORTEST_COPY))
    enough = np.minimum(min(ENOUGH_COPIES, len(ours)), ENOUGH_SHARE * np.bincount(others.authors))
    return np.asarray(copies >= enough)
