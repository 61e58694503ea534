"""Which authors are unlike the rest in language, genre or site.

Any stranger of their kind would look like them, so a likeness to them says little.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float32]
Numbers = NDArray[np.float64]

# An author needs this share of the authors to be of their kind, within these limits. With 20, the
# trials hold enough strangers of that kind for the thresholds to notice them. Judgements.
PEER_SHARE, FEWEST_PEERS, MOST_PEERS = 0.1, 2, 20
MOST_REFERENCES = 1000
APART, DEMANDING = 3.0, 1.5


class Profiles(NamedTuple):
    """As in cpp/evidence/profiles.hpp."""

    words: Table
    marks: Table
    rare_words: Table


def peer_count(authors: int) -> int:
    return min(max(round(PEER_SHARE * authors), FEWEST_PEERS), MOST_PEERS)


def _distances(counts: Table, peers: int) -> tuple[Numbers, Numbers]:
    """Each author's Hellinger distance from their nearest peers, less what chance explains."""
    totals = np.maximum(counts.sum(axis=1, dtype=np.float64), 1)
    roots = np.sqrt(counts / totals[:, None])
    references = np.argsort(-totals, kind="stable")[:MOST_REFERENCES]
    likeness = np.einsum("ij,kj->ik", roots, roots[references])
    likeness[references, np.arange(len(references))] = -1
    nearest = references[np.argpartition(-likeness, peers - 1, axis=1)[:, :peers]]
    usual = counts[nearest].sum(axis=1, dtype=np.float64)
    usual_totals = np.maximum(usual.sum(axis=1), 1)
    expected = usual * (totals / usual_totals)[:, None]
    # Anscombe's root gives a Poisson count a variance of 1/4, or less where it is seldom seen.
    squares = (np.sqrt(counts + 3 / 8) - np.sqrt(expected + 3 / 8)) ** 2
    noise = (-np.expm1(-1.3 * expected) / 4).sum(axis=1) * (1 + totals / usual_totals)
    excess = np.maximum(squares.sum(axis=1) - noise, 0)
    return np.sqrt(excess / totals), np.sqrt(noise / 4 / totals)


def _standing(values: Numbers, noise: Numbers, least_spread: float) -> Numbers:
    middle = np.median(values)
    spread = max(1.4826 * np.median(np.abs(values - middle)), least_spread)
    return (values - middle) / np.maximum(spread, noise)


def standings(profiles: Profiles, peers: int) -> Numbers:
    words = np.maximum(profiles.words.sum(axis=1, dtype=np.float64), 1)
    rare = profiles.rare_words / words
    return np.stack(
        [
            _standing(rare, np.sqrt(0.25 / words), 0.02),
            _standing(*_distances(profiles.words, peers), 0.01),
            _standing(*_distances(profiles.marks, peers), 0.02),
        ]
    )


def demands(profiles: Profiles, peers: int) -> Table:
    """What the witness must find for each author beyond its bar, or infinity for one apart."""
    if len(profiles.words) <= peers:
        return np.zeros(len(profiles.words), np.float32)
    found = standings(profiles, peers)
    extra = np.maximum(found[:2].max(axis=0) - DEMANDING, 0)
    return np.where(found.max(axis=0) > APART, np.inf, extra).astype(np.float32)
