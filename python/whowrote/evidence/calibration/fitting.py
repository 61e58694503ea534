"""From trials to a calibration."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from whowrote.data.training import Training
from whowrote.evidence.calibration import limits, regression, scale
from whowrote.evidence.calibration.assessment import Calibration, summarise_scores
from whowrote.evidence.calibration.holdout import Trial, run_trials
from whowrote.evidence.calibration.scale import Band, Numbers, Scale, Summary
from whowrote.methods.protocol import Method

FEWEST_AUTHORS = 5
FEWEST_QUERIES = 30  # From candidates, and as many from strangers.
QUERIES_PER_BAND, MOST_BANDS = 150, 4
MOST_SCORES_FITTED = 400_000
IMPOSTORS = 16  # For each query, in fitting the likelihood ratio.


def calibrate(method: Method, training: Training) -> Calibration:
    if training.author_count < FEWEST_AUTHORS:
        return Calibration.missing(
            f"calibration needs at least {FEWEST_AUTHORS} authors, and there are "
            f"{training.author_count}; add texts by other people of the same kind"
        )
    repeat_writers = int(np.sum(np.bincount(training.authors) > 1))
    if repeat_writers < FEWEST_AUTHORS:
        return Calibration.missing(
            f"calibration needs at least {FEWEST_AUTHORS} authors with two or more texts each, "
            f"and there are {repeat_writers}; add more texts"
        )
    trials = list(run_trials(method, training))
    random = np.random.default_rng(training.seed)
    single, pooled = (
        _fit_scale([trial.where(trial.pooled == kind) for trial in trials], random)
        for kind in (False, True)
    )
    if single is None:
        return Calibration.missing(
            f"calibration needs at least {FEWEST_QUERIES} distinct known texts of two or more "
            "words that can be held out; add more texts"
        )
    return Calibration(single, pooled, None)


def _fit_scale(trials: list[Trial], random: np.random.Generator) -> Scale | None:
    known = np.concatenate([trial.truths >= 0 for trial in trials])
    writers = np.concatenate([trial.writers for trial in trials])
    lengths = np.concatenate([trial.lengths for trial in trials])
    for kind in (known, ~known):
        if len(limits.distinct_queries(writers[kind], lengths[kind])) < FEWEST_QUERIES:
            return None
    span = np.log(np.quantile(lengths[known], [0.005, 0.995])).tolist()
    result = _fit_sharpness([t.where(t.truths >= 0) for t in trials], span, random)
    seen = _Outcomes.of(trials, result)

    # Both kinds weigh the same, and together as much as their writers' independent queries.
    independent = min(
        limits.independent_queries(writers[kind], lengths[kind]) for kind in (known, ~known)
    )
    balance = independent / np.where(known, known.sum(), (~known).sum())
    presence = regression.fit(
        seen.presence_design,
        regression.logistic(known, balance),
        prior=np.array([-1, 0, 0.5, 0, 0]),
        precision=np.array([0.1, 2, 2, 10, 50]),
    )
    result = replace(result, presence=presence, presence_limit=float(np.log(2 * independent)))
    strengths = np.concatenate(
        [
            scale.match_strength(summary, result.presence_odds(summary, result.amounts(t.lengths)))
            for t, summary in zip(trials, seen.summaries, strict=True)
        ]
    )
    ratio, bounds = _fit_ratio(trials, seen.summaries, result, independent, random)

    count = int(np.clip(min(known.sum(), (~known).sum()) // QUERIES_PER_BAND, 1, MOST_BANDS))
    edges = np.unique(np.quantile(lengths[known], np.arange(1, count) / count))
    places = np.searchsorted(edges, lengths)
    if any(
        min(np.bincount(places[kind], minlength=len(edges) + 1)) < 20 for kind in (known, ~known)
    ):
        places[:] = 0
    bands = [
        _band(result, lengths[rows], known[rows], writers[rows], seen.gaps[rows], strengths[rows])
        for rows in (places == place for place in np.unique(places))
    ]
    return replace(result, ratio=ratio, ratio_bounds=bounds, bands=bands)


def _design(terms: list[Numbers | float]) -> NDArray[np.float64]:
    return np.stack(np.broadcast_arrays(*terms), axis=1, dtype=np.float64)


def _fit_sharpness(trials: list[Trial], span: list[float], random: np.random.Generator) -> Scale:
    """The softmax's sharpness, from the length of a query and the spread of its scores."""
    most = max(300, MOST_SCORES_FITTED // len(trials) // trials[0].scores.shape[1])
    trials = [trial.where(random.permutation(len(trial.truths))[:most]) for trial in trials]
    spreads = np.concatenate([trial.scores.std(axis=1) for trial in trials])
    typical = max(float(spreads.mean()), 1e-9)
    floor = typical / 4
    relative = np.log((spreads + floor) / (typical + floor))
    amounts = scale.log_amount(np.concatenate([trial.lengths for trial in trials]), span)
    *weights, power = regression.fit(
        _design([*scale.sharpness_terms(amounts), relative]),
        regression.softmax([t.scores for t in trials], [t.truths for t in trials]),
        prior=np.array([np.log(1.5 / typical), 0.3, 0, 0]),
        precision=np.array([1.0, 10, 200, 10]),
    )
    weights[0] -= power * float(np.log(typical + floor))
    return Scale(span, weights, floor, power, [], 0, [], [], [])


@dataclass(frozen=True)
class _Outcomes:
    summaries: list[Summary]
    presence_design: NDArray[np.float64]
    gaps: Numbers  # The writer's log odds below the best rival; a tie is no win.

    @classmethod
    def of(cls, trials: list[Trial], fitted: Scale) -> "_Outcomes":
        summaries, designs, gaps = [], [], []
        for trial in trials:
            amounts = fitted.amounts(trial.lengths)
            summary = summarise_scores(trial.scores, fitted, amounts)
            own = trial.scores[np.arange(len(amounts)), trial.truths]
            is_rival = np.arange(summary.authors) != trial.truths[:, None]
            rival = trial.scores.max(axis=1, where=is_rival, initial=-np.inf)
            summaries.append(summary)
            designs.append(_design(scale.presence_terms(summary, amounts)))
            gaps.append(summary.sharpness * (rival - own))
        return cls(summaries, np.concatenate(designs), np.concatenate(gaps))


def _fit_ratio(
    trials: list[Trial],
    summaries: list[Summary],
    fitted: Scale,
    independent: float,
    random: np.random.Generator,
) -> tuple[list[float], list[float]]:
    """The likelihood ratio, from texts set against their own writers and against other authors."""
    same, other, pairs = [], [], []
    for trial, summary in zip(trials, summaries, strict=True):
        rows, amounts = np.arange(len(trial.truths)), fitted.amounts(trial.lengths)
        own = _design(scale.ratio_terms(summary, trial.scores[rows, trial.truths], amounts))
        same.append(own[trial.truths >= 0])
        for columns in random.integers(summary.authors, size=(IMPOSTORS, len(rows))):
            design = _design(scale.ratio_terms(summary, trial.scores[rows, columns], amounts))
            other.append(design[columns != trial.truths])
            pairs.append(trial.writers << 32 | columns)
    own, foreign = np.concatenate(same), np.concatenate(other)
    some = foreign[:: 1 + len(foreign) // 20_000]
    labels = np.arange(len(own) + len(some)) < len(own)
    weights = regression.fit(
        np.concatenate([own, some]),
        regression.logistic(labels, independent / np.where(labels, len(own), len(some))),
        prior=np.array([0, 0, 0.8, 0, 0]),
        precision=np.array([0.5, 5, 5, 10, 10]),
    )
    own_ratios, foreign_ratios = (
        np.einsum("ij,j->i", d, weights) / np.log(10) for d in (own, foreign)
    )
    pair_count = len(np.unique(np.concatenate(pairs)))
    return weights, limits.ratio_bounds(own_ratios, independent, foreign_ratios, pair_count)


def _band(
    fitted: Scale,
    lengths: NDArray[np.int64],
    known: NDArray[np.bool_],
    writers: NDArray[np.int64],
    gaps: Numbers,
    strengths: Numbers,
) -> Band:
    own, foreign = (limits.independent_queries(writers[k], lengths[k]) for k in (known, ~known))
    thresholds = limits.match_thresholds(strengths[~known], writers[~known], foreign)

    def matched(rows: NDArray[np.bool_], among: NDArray[np.bool_]) -> list[float]:
        passed = rows.sum() - np.searchsorted(np.sort(strengths[rows]), thresholds, side="right")
        shares: list[float] = (passed / among.sum()).round(4).tolist()
        return shares

    first = known & (gaps < 0)
    return Band(
        amount=float(np.median(fitted.amounts(lengths))),
        shortest=int(lengths.min()),
        longest=int(lengths.max()),
        gaps=limits.shortlist_gaps(gaps[known], own).astype(float).round(4).tolist(),
        thresholds=thresholds.astype(float).round(4).tolist(),
        queries=int(known.sum()),
        stranger_queries=int((~known).sum()),
        strangers=len(np.unique(writers[~known])),
        first_place=float(first.sum() / known.sum()),
        right_matches=matched(first, known),
        wrong_matches=matched(known & ~first, known),
        stranger_matches=matched(~known, ~known),
    )
