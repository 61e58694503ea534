"""Calibration's regressions and ratio bounds, against other implementations."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from whowrote.evidence.calibration import regression
from whowrote.evidence.calibration.limits import ratio_bounds


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("precision", [0.01, 1.0, 30.0])
def test_logistic_regression_agrees_with_scikit_learn(seed, precision):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(2000), random.normal(size=(2000, 3))])
    labels = random.logistic(size=2000) < design @ random.normal(size=4)
    weights = random.uniform(0.2, 2, 2000)
    loss = regression.logistic(labels, weights)
    ours = regression.fit(design, loss, np.zeros(4), np.full(4, precision))
    theirs = LogisticRegression(C=1 / precision, fit_intercept=False, tol=1e-10, max_iter=1000)
    np.testing.assert_allclose(ours, theirs.fit(design, labels, weights).coef_[0], atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_sharpness_regression_agrees_with_a_general_optimiser(seed):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(1500), random.normal(size=1500)])
    scores = random.normal(size=(1500, 12)).astype(np.float32)
    sharp = scores * np.exp(design @ [0.8, 0.4])[:, None]
    truths = (sharp + random.gumbel(size=scores.shape)).argmax(axis=1)
    prior, precision = np.array([0.3, 0.0]), np.array([1.0, 50.0])

    def objective(weights):
        chances = log_softmax(scores * np.exp(design @ weights)[:, None], axis=1)
        return -chances[np.arange(1500), truths].sum() + precision @ (weights - prior) ** 2 / 2

    loss = regression.softmax(np.split(scores, [500]), np.split(truths, [500]))
    ours = regression.fit(design, loss, prior, precision)
    np.testing.assert_allclose(ours, minimize(objective, prior).x, atol=5e-3)


@pytest.mark.external
@pytest.mark.parametrize(("same_count", "other_count"), [(30, 30), (60, 1000), (2000, 500)])
@pytest.mark.parametrize("overconfidence", [0.7, 1, 2])
def test_the_ratio_bounds_agree_with_lir(same_count, other_count, overconfidence):
    elub = pytest.importorskip("lir.algorithms.bayeserror").elub
    for seed in range(10):
        random = np.random.default_rng(seed)
        # Calibrated log odds are normal, with a variance of twice their mean.
        same, other = (
            overconfidence * random.normal(mean, 8**0.5, count) / np.log(10)
            for mean, count in ((4, same_count), (-4, other_count))
        )
        labels = np.repeat([1, 0], [same_count, other_count])
        theirs = elub(np.concatenate([same, other]), labels, step_size=1 / 64)
        ours = ratio_bounds(same, same_count, other, other_count)
        np.testing.assert_allclose(ours, theirs, atol=1 / 64)
