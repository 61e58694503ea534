"""The figures of an evaluation."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from whowrote.data.extras import require
from whowrote.data.files import replacing

Curves = dict[str, tuple[list[Any], list[float]]]
GUIDE = {"color": "grey", "linewidth": 0.8, "linestyle": ":"}


def require_matplotlib() -> None:
    require("matplotlib", "plot", "drawing")


def _lines(axes: Any, curves: Curves, **style: Any) -> None:
    """A colour for each name, dashed for single texts."""
    colours: dict[str, str] = {"random": "grey"}
    for name, (x, y) in curves.items():
        colour = colours.setdefault(name.rpartition(", ")[0] or name, f"C{len(colours) - 1}")
        dashes = "--" if name.endswith(", single") else "-"
        axes.plot(
            x, y, color=colour, linestyle=dashes, label=name[-60:].replace("$", r"\$"), **style
        )
    axes.set_ylim(0, 1.02)
    axes.legend(fontsize="small")


def _list_precision(axes: Any, curves: Curves) -> None:
    _lines(axes, curves)
    for goal in (0.8, 0.9):
        axes.axhline(goal, **GUIDE)
    axes.set(title="List precision", xlabel="Suspects listed", ylabel="Share with the true author")
    axes.set_xlim(left=1)


def _ablation(axes: Any, curves: Curves) -> None:
    gains, lows, highs = (np.array(curves[name][1]) for name in ("gain", "low", "high"))
    axes.barh(curves["gain"][0], gains, xerr=[gains - lows, highs - gains], ecolor="grey")
    axes.axvline(0, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set(
        title="What each language group adds",
        xlabel="Places gained by the true author (95% interval)",
    )


def _reliability(axes: Any, curves: Curves) -> None:
    _lines(axes, curves, marker="o")
    axes.plot([0, 1], [0, 1], **GUIDE)
    axes.set(title="Reliability", xlabel="Probability given to first place", ylabel="Share right")


def _tippett(axes: Any, curves: Curves) -> None:
    _lines(axes, curves)
    axes.axvline(0, **GUIDE)
    axes.set(
        title="Tippett plot", xlabel="log10 likelihood ratio", ylabel="Share at least this high"
    )


FIGURES: dict[str, Callable[[Any, Curves], None]] = {
    "list_precision": _list_precision,
    "ablation": _ablation,
    "reliability": _reliability,
    "tippett": _tippett,
}


def write_plots(figures: dict[str, Curves], folder: Path) -> list[Path]:
    require_matplotlib()
    from matplotlib.figure import Figure

    folder.mkdir(parents=True, exist_ok=True)
    for name, curves in figures.items():
        figure = Figure(figsize=(6.4, 4.4), layout="constrained")
        FIGURES[name](figure.subplots(), curves)
        with replacing(folder / f"{name}.png", private=False) as stream:
            figure.savefig(stream, format="png", dpi=110)
    return [folder / f"{name}.png" for name in figures]
