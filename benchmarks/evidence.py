"""How the default method's matches, shortlists, probabilities and likelihood ratios hold."""

import tarfile
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import whowrote
from benchmarks.common import CORPORA, load, show
from whowrote import Attributor, Corpus


def open_class(task: str, metadata: bool) -> None:
    known = load(task, "known")
    known = known if metadata else Corpus(known.texts, known.authors)
    found = whowrote.evaluate(
        Attributor(), known, load(task, "questioned"), strangers=load(task, "strangers")
    )
    cells: dict[str, list[str]] = {}
    for row in found.tables["open_class"].rows:
        spread = "" if row["low"] is None else f" ({row['low']:.3f} to {row['high']:.3f})"
        cells.setdefault(row["metric"], []).append(f"{row['value']:.3f}{spread}")
    title = f"{task}, {'with' if metadata else 'without'} topics and dates"
    show(
        title,
        ("false alarm 0.05, coverage 0.9", "single", "pooled"),
        [(k, *v) for k, v in cells.items()],
    )


def cllr_against_lir() -> None:
    from lir.data.models import LLRData
    from lir.metrics import cllr

    known, asked = load("forum200", "known"), load("forum200", "questioned")
    model = Attributor().fit(known.texts, known.authors)
    ratios = np.nan_to_num(
        [model.verify(asked.texts, a, each=True).log10_lr for a in model.classes_]
    )
    same = model.classes_[:, None] == np.array(asked.authors)
    theirs = cllr(LLRData(features=ratios.ravel().astype(float), labels=same.ravel().astype(int)))
    ours = whowrote.metrics.cllr(ratios[same], ratios[~same])
    show(
        "Cllr of verify on forum200, every text against every author",
        ("whowrote", "lir"),
        [(f"{ours:.6f}", f"{theirs:.6f}")],
    )


def pan_f1(problem: Path, **settings) -> float:
    """PAN's rule: the macro-F1 over the candidates, with unknown an answer but not a class."""
    known = whowrote.read(problem, keep_quotes=True)
    asked = whowrote.read(problem, questioned=True, keep_quotes=True)
    ranking = Attributor(**settings).fit(known.texts, known.authors).rank(asked.texts)
    named = ranking.probabilities[:, 0] > ranking.unknown
    answers = np.where(named, ranking.authors[:, 0], "<UNK>")
    truths = [author or "<UNK>" for author in asked.authors]
    labels = sorted(set(truths) - {"<UNK>"})
    return f1_score(truths, answers, labels=labels, average="macro", zero_division=0)


def pan() -> None:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(CORPORA / "pan19.tar.xz") as archive:
        archive.extractall(folder, filter="data")
        problems = sorted(Path(folder).glob("pan19/problem*"))
        rows = [
            (name, float(np.mean([pan_f1(problem, topic_blind=blind) for problem in problems])))
            for name, blind in (("default", False), ("topic-blind", True))
        ]
    show("PAN 2019, development set", ("", "macro-F1"), rows)


if __name__ == "__main__":
    for task in ("forum200", "tweets200", "lithuanian"):
        for metadata in (False, True):
            open_class(task, metadata)
    cllr_against_lir()
    pan()
