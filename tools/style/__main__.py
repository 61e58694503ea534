"""Rebuilds the style vector and its scale: python -m tools.style. Needs the `training` group.

A vector is trained without each fold of the corpora, and measures cases from that fold. The scale
is fitted to those cases, and the vector that ships is then trained on everything. Vectors are kept
in build/style, so that a change to the scale alone does not train them again.
"""

from pathlib import Path

import numpy as np
import torch

from benchmarks.common import show
from tools.style import corpora
from tools.style.calibration import Pair, calibrate, measured
from tools.style.network import train
from tools.style.usage import write_usage
from whowrote import metrics
from whowrote.comparison.habits import USAGE_FILE
from whowrote.comparison.scale import SCALE_FILE
from whowrote.comparison.space import WEIGHTS_FILE, Space

ROOT = Path(__file__).parents[2]
KEPT, PACKAGE = ROOT / "build/style", ROOT / "python/whowrote/comparison"
ENOUGH = 400  # Characters on the shorter side, for the table's second half.


def _space(name: str, sources: list[corpora.Source]) -> Space:
    path = KEPT / f"{name}.npz"
    if not path.exists():
        print(f"Training {path}", flush=True)
        KEPT.mkdir(parents=True, exist_ok=True)
        train(sources).save(path)
    return Space.load(path)


def report(pairs: Pair, ratios: np.ndarray) -> None:
    def figures(own: np.ndarray) -> list[float]:
        same, other = ratios[own & pairs.is_same], ratios[own & ~pairs.is_same]
        return [metrics.auc(same, other), metrics.cllr(same, other), float(np.mean(other >= 1))]

    chosen = {name: pairs.corpus == name for name in dict.fromkeys(pairs.corpus)}
    is_real = pairs.corpus != "enciphered"
    chosen |= {"all real": is_real, "on one subject": is_real & pairs.shares_subject}
    names = ["AUC", "Cllr", "others at 10"]
    show(
        "Corpora held out of training",
        ["corpus", "pairs", *names, *(f"{name}, {ENOUGH}+" for name in names)],
        (
            [name, own.sum(), *figures(own), *figures(own & (pairs.length >= ENOUGH))]
            for name, own in chosen.items()
        ),
    )


def main() -> None:
    torch.set_num_threads(1)
    folds = [[corpora.load(name) for name in fold.split()] for fold in corpora.FOLDS]
    cases = []
    for number, fold in enumerate(folds):
        others = [source for other in folds if other is not fold for source in other]
        space = _space(f"without-fold-{number + 1}", others)
        cases.append([pair for source in fold for pair in measured(space, source)])
    scale, pairs, ratios = calibrate(cases)
    report(pairs, ratios)
    scale.save(PACKAGE / SCALE_FILE.name)
    sources = [source for fold in folds for source in fold]
    write_usage(sources, PACKAGE / USAGE_FILE.name)
    _space("all", sources).save(PACKAGE / WEIGHTS_FILE.name)


if __name__ == "__main__":
    main()
