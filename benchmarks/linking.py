"""Linking accounts, beside cosines of character n-grams."""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import whowrote
from benchmarks.common import load, peak_memory, pool, show
from whowrote import Corpus


def planted(task: str) -> Corpus:
    """Each author's known and questioned texts as two accounts, and each stranger as one."""
    parts = {part: load(task, part) for part in ("known", "questioned", "strangers")}
    return Corpus(
        [text for corpus in parts.values() for text in corpus.texts],
        [f"{author}/{part}" for part, corpus in parts.items() for author in corpus.authors],
        topics=[t for corpus in parts.values() for t in corpus.topics or [None] * len(corpus)],
    )


def baseline(corpus: Corpus, top: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each account's `top` by standardised cosine, in blocks so that irc fits in memory."""
    joined = pool(corpus)
    vectors = TfidfVectorizer(
        analyzer="char",
        ngram_range=(3, 5),
        min_df=2,
        sublinear_tf=True,
        lowercase=False,
        dtype=np.float32,
    ).fit_transform(joined.texts)
    transposed, names, found = vectors.T.tocsr(), np.array(joined.authors), []
    for rows in np.array_split(np.arange(len(names)), 1 + len(names) // 1000):
        table = (vectors[rows] @ transposed).toarray()
        others = rows[:, None] != np.arange(len(names))
        table -= table.mean(axis=1, where=others, keepdims=True)
        table /= table.std(axis=1, where=others, keepdims=True) + 1e-9
        nearest = np.argpartition(np.where(others, -table, np.inf), top - 1, axis=1)[:, :top]
        found.append(
            (
                names[rows].repeat(top),
                names[nearest].ravel(),
                np.take_along_axis(table, nearest, 1).ravel(),
            )
        )
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def is_twin(first: str, second: str) -> bool:
    return first.split("/")[0] == second.split("/")[0]


def quality(corpus: Corpus, first, second, scores) -> tuple[float, float]:
    """How often an account's nearest is its twin, and the average precision over pairs."""
    twins = len(set(corpus.authors)) - len({name.split("/")[0] for name in corpus.authors})
    nearest, pairs = {}, {}
    for row in np.argsort(-scores, kind="stable"):
        a, b = first[row], second[row]
        for account in (a, b):
            nearest.setdefault(account, is_twin(a, b))
        pairs.setdefault(frozenset((a, b)), is_twin(a, b))
    hits = np.array(list(pairs.values()))
    precisions = np.cumsum(hits)[hits] / (np.flatnonzero(hits) + 1)
    return sum(nearest.values()) / (2 * twins), float(precisions.sum() / twins)


def accuracy() -> None:
    rows = []
    for task in ("forum200", "lithuanian", "tweets200"):
        corpus = planted(task)
        links = whowrote.link(corpus.texts, corpus.authors)
        queue = links.queue()
        right = sum(map(is_twin, queue.first, queue.second))
        theirs = quality(corpus, *baseline(corpus, 10))
        rows.append(
            (
                task,
                *quality(corpus, links.first, links.second, links.scores),
                *theirs,
                f"{right} of {len(queue)}",
            )
        )
    header = (
        "",
        "nearest is twin",
        "average precision",
        "baseline: nearest",
        "baseline: AP",
        "twins in queue",
    )
    show("Planted twins, each account's ten nearest, without topics", header, rows)

    rows = []
    for task in ("forum200", "forum900", "lithuanian", "tweets200", "chinese"):
        known = load(task, "known")
        queues = [
            whowrote.link(known.texts, known.authors, topics=t).queue()
            for t in (None, known.topics)
        ]
        rows.append((task, *map(len, queues), np.count_nonzero(queues[1].shared_threads)))
    show(
        "Pairs in the default queue, none planted",
        ("", "no topics", "topics", "of those, in one thread"),
        rows,
    )


def _on_irc(name: str, every: int) -> tuple[int, float, float]:
    corpus = load("irc", "messages")
    kept = set(sorted(set(corpus.authors))[::every])
    corpus = corpus.take(row for row, author in enumerate(corpus.authors) if author in kept)
    before, start = peak_memory(), time.perf_counter()
    whowrote.link(corpus.texts, corpus.authors) if name == "whowrote" else baseline(corpus, 10)
    return (
        len(kept),
        time.perf_counter() - start,
        f"{peak_memory():.0f} ({peak_memory() - before:.0f})",
    )


def scale() -> None:
    rows = []
    for name, every in (("whowrote", 10), ("whowrote", 1), ("baseline", 1)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            rows.append((name, *fresh.submit(_on_irc, name, every).result()))
    show("irc", ("", "accounts", "seconds", "peak MB (above the corpus)"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-scale", action="store_true")
    accuracy()
    if not parser.parse_args().no_scale:
        scale()
