"""The two small regressions of calibration, by Fisher scoring with a Gaussian prior."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from whowrote._core import calibration as native

Vector = NDArray[np.float64]
# For each row's linear predictor: its loss, and the loss's slope and curvature.
Loss = Callable[[Vector], tuple[Vector, Vector, Vector]]


def fit(design: Vector, loss: Loss, prior: Vector, precision: Vector) -> list[float]:
    def evaluate(weights: Vector) -> tuple[float, Vector]:
        losses, slopes, curvatures = loss(np.einsum("ij,j->i", design, weights))
        away = weights - prior
        gradient = np.einsum("ij,i->j", design, slopes) + precision * away
        hessian = np.einsum("ij,ik->jk", design * curvatures[:, None], design) + np.diag(precision)
        return losses.sum() + (precision * away**2).sum() / 2, np.linalg.solve(hessian, gradient)

    weights = prior
    value, step = evaluate(weights)
    for _ in range(40):
        step = step / max(1.0, np.abs(step).max())
        trial_value, next_step = evaluate(weights - step)
        if not trial_value <= value + 1e-6:
            step = step / 2
            continue
        weights, step, gain, value = weights - step, next_step, value - trial_value, trial_value
        if gain < 0.02:
            break
    result: list[float] = weights.tolist()
    return result


def logistic(labels: NDArray[np.bool_], weights: Vector) -> Loss:
    def loss(odds: Vector) -> tuple[Vector, Vector, Vector]:
        chances = (1 + np.tanh(odds / 2)) / 2
        losses = np.logaddexp(0, np.where(labels, -odds, odds))
        return weights * losses, weights * (chances - labels), weights * chances * (1 - chances)

    return loss


def softmax(tables: list[NDArray[np.float32]], truths: list[NDArray[np.int64]]) -> Loss:
    """Cross-entropy of rows of scores, where the predictor is the log of each row's sharpness."""
    own = np.concatenate(
        [
            t[np.arange(len(t)), truth] - t.max(axis=1)
            for t, truth in zip(tables, truths, strict=True)
        ]
    )
    splits = np.cumsum([len(table) for table in tables])[:-1]

    def loss(predictor: Vector) -> tuple[Vector, Vector, Vector]:
        sharpness = np.exp(np.clip(predictor, -30, 30))
        parts = np.split(sharpness.astype(np.float32), splits)
        expected = np.concatenate(list(map(native.expectations, tables, parts)))
        slopes = sharpness * (expected["mean"] - own)
        curvatures = sharpness**2 * expected["variance"] + np.maximum(slopes, 0)
        return expected["log_total"] - sharpness * own, slopes, curvatures

    return loss
