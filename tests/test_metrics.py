import math

import numpy as np
import pytest

from whowrote import WhowroteError, metrics

RANKS = [1, 3, 7, 15]


def test_the_papers_equations():
    assert metrics.wta(RANKS) == 0.25
    assert metrics.list_precision(RANKS, 7) == 0.75
    assert metrics.mrr(RANKS) == pytest.approx((1 + 1 / 3 + 1 / 7 + 1 / 15) / 4)
    assert metrics.dcg(RANKS) == pytest.approx((1 + 1 / 2 + 1 / 3 + 1 / 4) / 4)
    assert metrics.rbp(RANKS, 0.5) == pytest.approx((1 + 2**-2 + 2**-6 + 2**-14) / 4)


def test_a_tie_never_favours_the_true_author():
    assert metrics.true_ranks(np.array([[1.0, 1, 1], [2, 1, 0]]), np.array([0, 0])).tolist() == [
        3,
        1,
    ]


@pytest.mark.parametrize("ranks", [[], [0], [math.nan], ["a"]])
def test_ranks_are_checked(ranks):
    with pytest.raises(WhowroteError, match="ranks must be"):
        metrics.mrr(ranks)


def test_cllr_follows_its_definition():
    assert metrics.cllr([0], [0, 0]) == pytest.approx(1)
    assert metrics.cllr([1], [-2]) == pytest.approx((math.log2(1.1) + math.log2(1.01)) / 2)


def test_calibration_error_weighs_bins_by_size():
    assert metrics.calibration_error([0.15, 0.95, 0.95, 0.95], [0, 1, 1, 0]) == pytest.approx(
        (0.15 + 3 * (0.95 - 2 / 3)) / 4
    )
