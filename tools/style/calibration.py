"""Fitting the scale to cases from corpora that each vector had never seen."""

import random
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize
from torch.nn import functional

from tools.style.corpora import TRUST, Source, enciphered
from tools.style.pairs import cases, document_cases
from whowrote import metrics
from whowrote._core.text import Texts
from whowrote.comparison import scale
from whowrote.comparison.judging import Judge, is_uncovered, same_language
from whowrote.comparison.measures import OF_THE_VECTOR, Measures
from whowrote.comparison.scale import Caution, Regression, Scale
from whowrote.comparison.space import Space
from whowrote.evidence.calibration.limits import ratio_bounds
from whowrote.results.comparison import Trials

# Judgements: the share of English cases that are put into a made-up language, and how little two
# corpora count whose writers are told apart by which of two languages they use.
ENCIPHERED, MIXED = 0.2, {"ca-decidim": 0.3, "pt-chat": 0.3}
# The ridge, and how much of it the weights' changes with size escape. Chosen on held-out folds.
RIDGE, SIZE_FREEDOM = 5e-3, 0.12
# The shrinking is fitted mostly to the corpora that it serves worst: a loss of so much Cllr, beyond
# what a corpus's own best trust would give, multiplies its weight by e. A judgement.
WORRY = 0.03
LENGTH_BANDS, QUANTILES = (0, 200, 600, 2000, 8000), 101


class Pair(NamedTuple):
    """One measured case, or with one more axis, many."""

    corpus: str
    writer: int
    is_same: bool
    shares_subject: bool
    length: int  # Of the shorter side.
    is_covered: bool
    same_language: float
    plain: Measures
    bare: Measures


def measured(space: Space, source: Source) -> Iterator[Pair]:
    chance = random.Random(0)
    for case in chain(cases(source, round(400 + 7 * source.weight)), document_cases(source)):
        bodies, name, pairs = [case.known, case.same, case.other], source.name, []
        if source.language == "en" and chance.random() < ENCIPHERED:
            bodies, name = enciphered(bodies, chance), "enciphered"
        judge = Judge(space, Texts(bodies[0]))
        for is_same, texts in zip((True, False), bodies[1:], strict=True):
            sides = judge.sides(Texts(texts))
            if all(side.has_enough for side in sides):
                plain, bare = (judge.measures(*sides, 0, form) for form in ("plain", "bare"))
                length = min(side.length for side in sides)
                language = same_language(*(side.page(0, "bare") for side in sides))
                facts = case.writer, is_same, case.shares_subject, length, not is_uncovered(plain)
                pairs.append(Pair(name, *facts, language, plain, bare))
        yield from pairs if len(pairs) == 2 else ()


def stacked(rows: list) -> tuple:
    columns = zip(*rows, strict=True)
    return type(rows[0])(*(stacked(c) if isinstance(c[0], tuple) else np.array(c) for c in columns))


def _regression(found: Measures, pairs: Pair, count: int | None = None) -> Regression:
    names, places, counts = np.unique(pairs.corpus, return_inverse=True, return_counts=True)
    shares = (counts**-0.5 * [(TRUST | MIXED).get(name, 1) for name in names])[places]
    terms, likeness = scale.size_terms(found), found.likeness[:, :count]
    usual = np.linalg.lstsq(terms, likeness)[0]
    unusual = likeness - terms @ usual
    units = np.array([[1]] + [[SIZE_FREEDOM]] * (scale.LINEAR_TERMS - 1)) / (
        unusual.std(axis=0) + 0.01
    )
    x, t, unit, share, truth = (
        torch.tensor(array, dtype=torch.float32)
        for array in (unusual, terms, units, shares / shares.mean(), pairs.is_same)
    )
    shapes = units.shape, terms.shape[1], terms.shape[1]
    weights, offset, gain = unknowns = [torch.zeros(shape, requires_grad=True) for shape in shapes]
    optimiser = torch.optim.LBFGS(unknowns, max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        score = (x @ (weights * unit).T * t[:, : scale.LINEAR_TERMS]).sum(dim=1) + t @ offset
        odds = score * (t[:, 1:] @ gain[1:]).exp()
        total = functional.binary_cross_entropy_with_logits(odds, truth, share)
        total = total + RIDGE * (weights.square().sum() + gain.square().sum() / 4)
        total.backward()
        return total

    optimiser.step(loss)
    weights, offset, gain = (unknown.detach().double().numpy() for unknown in unknowns)
    return Regression(usual, weights * units / np.log(10), offset / np.log(10), gain)


def _regressions(pairs: Pair) -> tuple[Regression, Regression, Regression]:
    return (
        _regression(pairs.plain, pairs),
        _regression(pairs.plain, pairs, OF_THE_VECTOR),
        _regression(pairs.bare, pairs),
    )


def _opinions(regressions: tuple[Regression, ...], pairs: Pair) -> NDArray:
    measures = pairs.plain, pairs.plain, pairs.bare
    return np.array(list(map(Regression.log10_ratio, regressions, measures)))


def _guarded(opinions: NDArray, caution: Caution, pairs: Pair) -> NDArray:
    """What `Judge` does with one pair, for all at once."""
    full, vector, wording = opinions
    ratios = caution.ratio(full, vector, pairs.plain)
    ratios = scale.under(ratios, vector, scale.SUBJECT_CEILING)
    ratios = scale.under(ratios, wording, scale.WORDING_CEILING)
    return np.where(ratios < 0, ratios * pairs.same_language, ratios)


def _cllr(ratios: NDArray, pairs: Pair, chosen: NDArray) -> float:
    return metrics.cllr(ratios[chosen & pairs.is_same], ratios[chosen & ~pairs.is_same])


def _caution(opinions: NDArray, pairs: Pair) -> Caution:
    corpora = [pairs.corpus == name for name in np.unique(pairs.corpus)]
    trusts = np.linspace(-2, 1, 31)
    evenly = [_guarded(opinions, Caution(trust), pairs) for trust in trusts]
    costs = np.array([[_cllr(ratios, pairs, own) for own in corpora] for ratios in evenly])

    is_familiar = scale.strangeness(pairs.plain).max(axis=1) < 0.1

    usual = trusts[np.argmin([_cllr(ratios, pairs, is_familiar) for ratios in evenly])]

    def regret(losses: NDArray) -> float:
        ratios = _guarded(opinions, Caution(usual, *losses[[0, 1, 1]]), pairs)
        own_costs = np.array([_cllr(ratios, pairs, own) for own in corpora])
        return np.log(np.exp((own_costs - costs.min(axis=0)) / WORRY).mean())

    language, genre = minimize(regret, [0.1, 0.1], bounds=[(0, 3)] * 2).x.tolist()
    # No held-out corpus stands for essays or fiction, where strangers may be far more alike than
    # on any forum. So support from documents is trusted as the least trustworthy corpus deserves.
    least = trusts[costs.argmin(axis=0)].min()
    return Caution(usual, language, genre, max(genre, usual - least))


def _trials(ratios: NDArray, pairs: Pair) -> Iterator[Trials]:
    for is_covered in (True, False):
        for least, most in pairwise(LENGTH_BANDS):
            own = (pairs.is_covered == is_covered) & (pairs.corpus != "enciphered")
            own &= (pairs.length > least) & (pairs.length <= most)
            same, different = (
                np.quantile(ratios[own & kind], np.linspace(0, 1, QUANTILES)).round(2).tolist()
                for kind in (pairs.is_same, ~pairs.is_same)
            )
            cost = round(_cllr(ratios, pairs, own), 3)
            yield Trials(is_covered, least, most, int(own.sum()), cost, same, different)


def calibrate(folds: list[list[Pair]]) -> tuple[Scale, Pair, NDArray]:
    """The scale; and all the pairs, with ratios from regressions that had not seen their fold."""
    held_out = []
    for fold in folds:
        others = stacked([pair for other in folds if other is not fold for pair in other])
        held_out.append(_opinions(_regressions(others), stacked(fold)))
    pairs, opinions = stacked([pair for fold in folds for pair in fold]), np.hstack(held_out)
    caution = _caution(opinions, pairs)
    ratios = _guarded(opinions, caution, pairs)
    is_real = pairs.corpus != "enciphered"
    writers = len(set(zip(pairs.corpus[is_real], pairs.writer[is_real], strict=True)))
    bounds = ratio_bounds(ratios[pairs.is_same], writers, ratios[~pairs.is_same], writers)
    ratios = ratios.clip(*bounds)
    fitted = Scale(*_regressions(pairs), caution, tuple(bounds), list(_trials(ratios, pairs)))
    return fitted, pairs, ratios
