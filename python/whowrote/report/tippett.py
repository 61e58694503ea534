"""A Tippett plot as inline SVG, with one case marked on it."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

WIDTH, HEIGHT = 460, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 440, 24, 206
SAME, OTHER, INK, GRID = "#1c64b8", "#b35c00", "#1d232a", "#d9dee3"


def _text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{words}</text>'


def _line(points: Sequence[tuple[float, float]], colour: str, style: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'


def tippett(same: Sequence[float], different: Sequence[float], ratio: float) -> Markup:
    """Only numbers and fixed words go into it."""
    low = int(np.floor(min(*same, *different, ratio) - 0.05))
    high = int(np.ceil(max(*same, *different, ratio) + 0.05))

    def x_of(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (value - low) / (high - low)

    def y_of(share: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * share

    parts = []
    for power in range(low, high + 1, 1 + (high - low) // 8):
        x, label = x_of(power), f"{10 ** abs(power):,}"
        parts += [
            _line([(x, TOP), (x, BOTTOM)], GRID),
            _text(x, BOTTOM + 15, f"1/{label}" if power < 0 else label),
        ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts += [
            _line([(LEFT, y_of(share)), (RIGHT, y_of(share))], GRID),
            _text(LEFT - 6, y_of(share) + 4, f"{share:.0%}", 'text-anchor="end"'),
        ]
    # The dashes tell the curves apart in black and white.
    for values, colour, dashes in ((same, SAME, "none"), (different, OTHER, "6 3")):
        points = zip(sorted(values), np.linspace(1, 0, len(values)).tolist(), strict=True)
        curve = [(LEFT, TOP), *((x_of(v), y_of(s)) for v, s in points), (RIGHT, BOTTOM)]
        parts.append(_line(curve, colour, f'stroke-width="2" stroke-dasharray="{dashes}"'))
    x = x_of(ratio)
    parts += [
        _line([(x, TOP - 6), (x, BOTTOM)], INK, 'stroke-width="2"'),
        _text(min(x, WIDTH - 30), TOP - 10, "this case", 'text-anchor="middle" font-weight="bold"'),
        _text((LEFT + RIGHT) / 2, HEIGHT - 10, "Likelihood ratio"),
    ]
    return Markup(
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-size="11" fill="{INK}">'
        f"<title>Tippett plot</title>{''.join(parts)}</svg>"
    )
