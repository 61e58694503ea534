"""From trials to a calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from whowrote._core import calibration as native
from whowrote.data.training import Training
from whowrote.evidence.calibration import limits, regression
from whowrote.evidence.calibration.holdout import Trial, run_trials
from whowrote.evidence.calibration.scale import Band, Calibration, Numbers, Scale
from whowrote.methods.protocol import Method

FEWEST_AUTHORS = 5
FEWEST_QUERIES = 30  # From candidates, and as many from strangers.
QUERIES_PER_BAND, MOST_BANDS = 150, 4
MOST_SCORES_FITTED = 400_000
IMPOSTORS = 16  # For each query, in fitting the likelihood ratio.

# Each weight's prior, as (mean, precision). They are judgements that matter only to a small
# corpus: the means are near what large ones give.
PRESENCE_PRIORS = {
    "constant": (-1, 0.1),
    "amount": (0, 2),
    "log_mean_odds": (0.5, 2),
    "margin": (0, 10),
    "log_mean_odds_by_amount": (0, 50),
}
RATIO_PRIORS = {
    "constant": (0, 0.5),
    "amount": (0, 5),
    "log_odds": (0.8, 5),
    "positive_log_odds": (0, 10),
    "lead": (0, 10),
}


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
    presence = _regress(
        native.presence_terms(np.concatenate(seen.summaries)),
        regression.logistic(known, balance),
        [PRESENCE_PRIORS[term] for term in native.PRESENCE_TERMS],
    )
    result = replace(result, presence=presence, presence_limit=float(np.log(2 * independent)))
    strengths = result.native.strengths(np.concatenate(seen.summaries))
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


def _regress(
    terms: Numbers, loss: regression.Loss, priors: Sequence[tuple[float, float]]
) -> list[float]:
    means, precisions = np.array(priors, np.float64).T
    return regression.fit(terms.astype(np.float64), loss, means, precisions)


def _fit_sharpness(trials: list[Trial], span: list[float], random: np.random.Generator) -> Scale:
    """The softmax's sharpness, from the length of a query and the spread of its scores."""
    most = max(300, MOST_SCORES_FITTED // len(trials) // trials[0].scores.shape[1])
    trials = [trial.where(random.permutation(len(trial.truths))[:most]) for trial in trials]
    spreads = np.concatenate([trial.scores.std(axis=1) for trial in trials])
    typical = max(float(spreads.mean()), 1e-9)
    floor = typical / 4
    relative = np.log((spreads + floor) / (typical + floor))
    blank = Scale.blank(span)
    amounts = blank.native.amounts(np.concatenate([trial.lengths for trial in trials]))
    priors = {
        "constant": (np.log(1.5 / typical), 1),
        "amount": (0.3, 10),
        "amount_squared": (0, 200),
    }
    power_prior = (0, 10)
    *weights, power = _regress(
        np.column_stack([native.sharpness_terms(amounts), relative]),
        regression.softmax([t.scores for t in trials], [t.truths for t in trials]),
        [*(priors[term] for term in native.SHARPNESS_TERMS), power_prior],
    )
    weights[native.SHARPNESS_TERMS.index("constant")] -= power * float(np.log(typical + floor))
    return replace(blank, sharpness=weights, spread_floor=floor, spread_power=power)


@dataclass(frozen=True)
class _Outcomes:
    summaries: list[NDArray[np.void]]
    gaps: Numbers  # The writer's log odds below the best rival; a tie is no win.

    @classmethod
    def of(cls, trials: list[Trial], fitted: Scale) -> "_Outcomes":
        summaries, gaps = [], []
        for trial in trials:
            summary = fitted.native.summarise(trial.scores, trial.lengths)
            own = trial.scores[np.arange(len(summary)), trial.truths]
            is_rival = np.arange(trial.scores.shape[1]) != trial.truths[:, None]
            rival = trial.scores.max(axis=1, where=is_rival, initial=-np.inf)
            summaries.append(summary)
            gaps.append(summary["sharpness"] * (rival - own))
        return cls(summaries, np.concatenate(gaps))


def _fit_ratio(
    trials: list[Trial],
    summaries: list[NDArray[np.void]],
    fitted: Scale,
    independent: float,
    random: np.random.Generator,
) -> tuple[list[float], list[float]]:
    """The likelihood ratio, from texts set against their own writers and against other authors."""
    same, other, pairs = [], [], []
    for trial, summary in zip(trials, summaries, strict=True):
        count, candidates = trial.scores.shape
        writer, impostors = (
            trial.truths[:, None],
            random.integers(candidates, size=(count, IMPOSTORS)),
        )
        own = native.ratio_terms(summary, np.take_along_axis(trial.scores, writer, 1))
        same.append(own[trial.truths >= 0])
        terms = native.ratio_terms(summary, np.take_along_axis(trial.scores, impostors, 1))
        other.append(terms[(impostors != writer).ravel()])
        pairs.append((trial.writers[:, None] << 32 | impostors).ravel())
    own, foreign = np.concatenate(same), np.concatenate(other)
    some = foreign[:: 1 + len(foreign) // 20_000]
    labels = np.arange(len(own) + len(some)) < len(own)
    weights = _regress(
        np.concatenate([own, some]),
        regression.logistic(labels, independent / np.where(labels, len(own), len(some))),
        [RATIO_PRIORS[term] for term in native.RATIO_TERMS],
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
        amount=float(np.median(fitted.native.amounts(lengths))),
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
