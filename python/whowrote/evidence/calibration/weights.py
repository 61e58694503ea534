"""The three regressions of a scale: its sharpness, presence and likelihood ratio."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from whowrote import metrics
from whowrote._core import calibration as native
from whowrote.evidence.calibration import limits, regression
from whowrote.evidence.calibration.holdout import Trial
from whowrote.evidence.calibration.scale import Numbers, Scale

# These keep the fits quick, and are judgements.
MOST_SCORES_FITTED = 400_000
IMPOSTORS = 16  # For each query, in fitting the likelihood ratio.
TIPPETT_SHARES = np.linspace(0, 1, 101)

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


def _regress(
    terms: Numbers, loss: regression.Loss, priors: Sequence[tuple[float, float]]
) -> list[float]:
    means, precisions = np.array(priors, np.float64).T
    return regression.fit(terms.astype(np.float64), loss, means, precisions)


def fit_sharpness(trials: list[Trial], span: list[float], random: np.random.Generator) -> Scale:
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


def fit_presence(
    summaries: NDArray[np.void], known: NDArray[np.bool_], fitted: Scale, independent: float
) -> Scale:
    # Both kinds weigh the same, and together as much as their writers' independent queries.
    balance = independent / np.where(known, known.sum(), (~known).sum())
    presence = _regress(
        native.presence_terms(summaries),
        regression.logistic(known, balance),
        [PRESENCE_PRIORS[term] for term in native.PRESENCE_TERMS],
    )
    return replace(fitted, presence=presence, presence_limit=float(np.log(2 * independent)))


def fit_ratio(
    trials: list[Trial],
    summaries: list[NDArray[np.void]],
    fitted: Scale,
    independent: float,
    random: np.random.Generator,
) -> Scale:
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
    low, high = limits.ratio_bounds(own_ratios, independent, foreign_ratios, pair_count)
    own_ratios, foreign_ratios = own_ratios.clip(low, high), foreign_ratios.clip(low, high)
    return replace(
        fitted,
        ratio=weights,
        ratio_bounds=[low, high],
        cllr=metrics.cllr(own_ratios, foreign_ratios),
        same=np.quantile(own_ratios, TIPPETT_SHARES).round(3).tolist(),
        different=np.quantile(foreign_ratios, TIPPETT_SHARES).round(3).tolist(),
    )
