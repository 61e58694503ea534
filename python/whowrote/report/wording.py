"""Figures in the words that a report uses."""

import math
from collections.abc import Sequence

# Ratios are clipped to their bounds in single precision.
AT_BOUND = 1e-3


def percent(share: float) -> str:
    if share >= 0.995:
        return "over 99%"
    return "under 0.1%" if share < 0.001 else f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def observed(share: float) -> str:
    """A share of a few tests. None in fifty does not show a rate under 0.1%."""
    return "in no test" if share == 0 else "in every test" if share == 1 else percent(share)


def reaching(quantiles: Sequence[float], ratio: float) -> str:
    """The share of tests at `ratio` or above, no more finely than the quantiles tell it."""
    reached, step = sum(value >= ratio - AT_BOUND for value in quantiles), 1 / (len(quantiles) - 1)
    return f"under {100 * step:.2g}%" if reached <= 1 else percent((reached - 1) * step)


def times(ratio: float, bounds: tuple[float, float]) -> str:
    """The size of a log10 ratio, either way from 1, to two figures."""
    size = 10 ** abs(ratio)
    step = 10.0 ** (math.floor(abs(ratio)) - 1)
    is_capped = ratio >= bounds[1] - AT_BOUND if ratio > 0 else ratio <= bounds[0] + AT_BOUND
    if is_capped and ratio:
        # Rounded down, so that it stays true.
        return f"at least {math.floor(size / step + 1e-6) * step:,.10g}"
    return f"about {round(size / step) * step:,.10g}"
