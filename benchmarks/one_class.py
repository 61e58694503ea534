"""The one-class method: accuracy, word-list coverage, and speed against pure Python."""

import numpy as np
from sklearn.svm import OneClassSVM
from threadpoolctl import threadpool_limits

from benchmarks.common import SHARED, best_seconds, load, show
from benchmarks.peers import best_of
from benchmarks.reference import Reference
from whowrote import Attributor, count_features, metrics
from whowrote.features.packs import load_pack


def accuracy() -> None:
    rows = []
    for task, language in (
        ("forum200", None),
        ("forum200", "en"),
        ("tweets200", None),
        ("tweets200", "en"),
        ("lithuanian", None),
        ("lithuanian", "lt"),
    ):
        known, questioned = load(task, "known"), load(task, "questioned")
        model = Attributor("one-class", language, calibrate=False).fit(known.texts, known.authors)
        scores = model.decision_function(questioned.texts, questioned.authors)
        truths = np.searchsorted(model.classes_, list(dict.fromkeys(questioned.authors)))
        ranks = metrics.true_ranks(scores, truths)
        figures = metrics.wta(ranks), metrics.list_precision(ranks, 10), metrics.mrr(ranks)
        rows.append((task, language or "from the corpus", *figures))
    show("Pooled accuracy", ("task", "word lists", "WTA", "LP(10)", "MRR"), rows)


def coverage() -> None:
    pack, folder = load_pack("lt"), SHARED / "lithuanian"
    words = {*pack.function_words, *pack.stop_words}

    def entries(name: str) -> list[list[str]]:
        return [line.split("\t") for line in (folder / name).read_text("utf-8").splitlines()]

    closed = entries("closed-class-words.tsv")
    cases = (
        ("closed-class forms", [e[0] in words for e in closed], None),
        ("the same, by frequency", [e[0] in words for e in closed], [int(e[2]) for e in closed]),
        ("stop words", [e[0] in words for e in entries("stop-words.txt")], None),
        ("endings", [e[0] in pack.endings for e in entries("endings.txt")], None),
    )
    rows = [(name, float(np.average(hits, weights=weights))) for name, hits, weights in cases]
    show("The Lithuanian pack's coverage", ("reference list", "covered"), rows)


def speed() -> None:
    known, stream = load("tweets200", "known"), load("stream", "tweets").texts
    model = Attributor("one-class", "en", threads=1).fit(known.texts, known.authors)
    method = model.make_method()
    samples = method.sample(model.prepare(known.texts, known.authors, None, None)[1])
    scaling, _, points = method.points(samples)
    svms = [
        OneClassSVM(nu=0.1, gamma=0.1).fit(own) for own in np.split(points, samples.starts[1:-1])
    ]
    reference, arrays = Reference(samples.features), model.model_.parameters.arrays

    def slow_top(texts: list[str]) -> np.ndarray:
        queries = scaling(np.sqrt(reference.count(texts)))
        queries = queries / np.linalg.norm(queries.astype(float), axis=1, keepdims=True)
        decisions = np.stack([svm.decision_function(queries) for svm in svms], axis=1)
        return best_of((decisions - arrays["outsider_means"]) / arrays["outsider_deviations"])

    def rate(work, texts: list[str]) -> float:
        return len(texts) / best_seconds(lambda: work(texts))

    rows = []
    for name, fast, slow, few in (
        ("counting", lambda t: count_features(t, language="en", threads=1), reference.count, 40),
        ("text to top 10", model.rank, slow_top, 200),
    ):
        ours, theirs = rate(fast, stream[::2]), rate(slow, stream[::few])
        rows.append((name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0f}x"))
    show("Texts a second on stream, one thread", ("", "whowrote", "pure Python", "ratio"), rows)


if __name__ == "__main__":
    accuracy()
    coverage()
    with threadpool_limits(1):
        speed()
