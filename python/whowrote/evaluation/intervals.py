"""95% intervals for means over queries, taking only their writers to be independent.

Each function takes a mean for each writer, and the number of queries behind it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    value: float
    low: float  # NaN where the data give no interval.
    high: float


def _mean_and_error(means: NDArray[Any], counts: NDArray[Any]) -> tuple[float, float]:
    """The cluster-robust standard error is NaN unless the writers differ."""
    mean, writers = float(np.average(means, weights=counts)), len(means)
    if np.ptp(means) < 1e-12:
        return mean, np.nan
    spread = np.sqrt(np.sum((counts * (means - mean)) ** 2) * writers / (writers - 1))
    return mean, float(spread / counts.sum())


def _critical_t(writers: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(writers - 1, 0.975))


def of_mean(means: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    mean, error = _mean_and_error(means, counts)
    margin = _critical_t(len(means)) * error
    return Estimate(mean, mean - margin, mean + margin)


def of_share(means: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """Wilson's interval at the effective number of queries, so none in forty is not "0 to 0"."""
    mean, error = _mean_and_error(means, counts)
    # Where all writers agree, nothing shows that their queries are independent.
    size = len(means) if np.isnan(error) else mean * (1 - mean) / error**2
    pull = _critical_t(len(means)) ** 2 / size
    margin = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    low, high = np.clip((mean + pull / 2 + np.array([-margin, margin])) / (1 + pull), 0, 1).tolist()
    return Estimate(mean, low, high)


def t_test(differences: NDArray[Any], counts: NDArray[Any]) -> tuple[float, float]:
    """t and p, from the error that `of_mean` uses, so p < 0.05 just when that leaves out 0."""
    from scipy.special import stdtr

    mean, error = _mean_and_error(differences, counts)
    return mean / error, float(2 * stdtr(len(differences) - 1, -abs(mean / error)))
