"""The default method's speed beside scikit-learn and fastText: fitting, scoring and scaling."""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.common import best_seconds, load, peak_memory, show
from whowrote import Attributor


def _fit(name: str, task: str, every: int):
    known = load(task, "known")
    kept = set(sorted(set(known.authors))[::every])
    known = known.take(row for row, author in enumerate(known.authors) if author in kept)
    if name == "scikit-learn":
        from benchmarks.peers import ScikitLearn

        model = ScikitLearn()
    else:
        model = Attributor(calibrate=name == "calibrated")
    before, start = peak_memory(), time.perf_counter()
    model.fit(known.texts, known.authors)
    return time.perf_counter() - start, peak_memory() - before, model


def fit_alone(name: str, task: str, every: int = 1):
    """Seconds, megabytes added at the peak, and the model, from a fresh process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_fit, name, task, every).result()


def against_peers(task: str, texts: list[str], fasttext_epochs: int) -> None:
    from benchmarks.peers import FastText

    fits = {name: fit_alone(name, task) for name in ("uncalibrated", "calibrated", "scikit-learn")}
    slowest = fits["scikit-learn"][0]
    rows = [(name, s, f"{slowest / s:.0f}x", f"{mb:.0f}") for name, (s, mb, _) in fits.items()]
    show(f"fit on {task}", ("", "seconds", "against scikit-learn", "peak MB"), rows)

    known = load(task, "known")
    fasttext = FastText().fit(known.texts, known.authors, fasttext_epochs)
    bare, full, sklearn = (model for _, _, model in fits.values())
    few = texts[:: 1 + len(texts) // 10_000]
    prepared = fasttext.prepare(few)

    def ours(model: Attributor, threads: int):
        return len(texts), lambda: model.set_params(threads=threads).rank(texts)

    # Interleaved, so that a noisy moment does not fall on one side.
    contenders = {
        "whowrote, one thread": ours(full, 1),
        "whowrote, two threads": ours(full, 2),
        "uncalibrated, one thread": ours(bare, 1),
        "fastText": (len(few), lambda: fasttext.top(prepared)),
        "scikit-learn": (len(few), lambda: sklearn.top(few)),
    }
    rounds = [[n / best_seconds(work, 1) for n, work in contenders.values()] for _ in range(5)]
    rates = dict(zip(contenders, np.max(rounds, axis=0), strict=True))
    size = sum(map(len, texts)) / len(texts) / 1e6
    rows = [
        (
            name,
            f"{rate:,.0f}",
            f"{rate * size:.1f}",
            *(f"{rate / rates[p]:.1f}x" for p in ("scikit-learn", "fastText")),
        )
        for name, rate in rates.items()
    ]
    header = ("", "texts/s", "million characters/s", "against scikit-learn", "against fastText")
    show(f"Text to top 10 with the {task} model", header, rows)


def scaling() -> None:
    rows = []
    for name in ("uncalibrated", "calibrated"):
        small, large = (
            np.min([fit_alone(name, "forum900", every)[:2] for _ in range(3)], axis=0)
            for every in (10, 1)
        )
        rows.append(
            (
                name,
                *(float(x) for pair in zip(small, large, large / small, strict=True) for x in pair),
            )
        )
    header = ("", "90: s", "900: s", "ratio", "90: MB", "900: MB", "ratio")
    show("fit on every tenth forum900 author, and on all", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fasttext-epochs", type=int, default=5, help="scoring speed is the same")
    epochs = parser.parse_args().fasttext_epochs
    against_peers("tweets200", load("stream", "tweets").texts, epochs)
    posts = [t for part in ("questioned", "strangers") for t in load("forum200", part).texts]
    against_peers("forum200", posts, epochs)
    scaling()


if __name__ == "__main__":
    main()
