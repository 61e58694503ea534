"""Small attribution problems of many shapes, drawn from known texts and training corpora."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.sparse

from benchmarks.common import CORPORA, load
from whowrote._core import ngram_training
from whowrote._core.text import Texts
from whowrote.data.preparation import prepare
from whowrote.features.ngrams import PIECE, TEXT, Occurrences


@dataclass
class Episode:
    evidence: ngram_training.Evidence
    levels: np.ndarray
    pieces: scipy.sparse.csr_array  # Held-out pieces x features.
    authors: np.ndarray  # Of those pieces.


@cache
def asked_texts() -> set[str]:
    return {
        text
        for path in CORPORA.glob("*/*.jsonl.gz")
        if (part := path.name.split(".")[0]) in ("questioned", "strangers")
        for text in load(path.parent.name, part).texts
    }


@cache
def histories(task: str) -> list[list[tuple[str, object]]]:
    """Each author's (text, topic) in time order, less any text that a benchmark asks about."""
    asked = asked_texts()
    corpus = load(*task.split("/"))
    prepared = prepare(Texts(corpus.texts)).texts.as_read()
    by_author = defaultdict(list)
    for row, (text, author) in enumerate(zip(prepared, corpus.authors, strict=True)):
        if text and corpus.texts[row] not in asked:
            by_author[author].append((text, corpus.topics and corpus.topics[row]))
    if task == "irc/messages":  # Its last fifth serves as questioned text.
        return [rows[: len(rows) * 4 // 5] for rows in by_author.values() if len(rows) > 4]
    return [rows for rows in by_author.values() if len(rows) > 1]


def count_matrix(
    texts: Texts, index: ngram_training.Index, blind: bool
) -> tuple[np.ndarray, scipy.sparse.csr_array]:
    """Each piece's text, and the pieces x the index's features."""
    found = Occurrences.of(texts, index.common_tokens, blind)
    rows, numbers = found.counted()
    features = np.full(len(found.keys), -1)
    _, ours, known = np.intersect1d(found.keys, index.keys, True, return_indices=True)
    features[ours] = known
    hit = features[numbers] >= 0
    text_of_piece = rows[np.unique(rows[:, PIECE], return_index=True)[1], TEXT]
    places = rows[hit, PIECE], features[numbers[hit]]
    shape = len(text_of_piece), len(index.keys)
    return text_of_piece, scipy.sparse.csr_array(
        (np.ones(hit.sum(), np.uint16), places), shape=shape
    )


def draw_episode(task: str, random: np.random.Generator) -> Episode:
    everyone = histories(task)
    count = min(len(everyone), random.choice([2, 3, 6, 16, 50, 100, 100, 200, 200, 200, 300]))
    most = random.choice([2, 6, 20, 0, 0, *[1000] * 7])  # 0: very uneven.
    # A few authors need long histories to give enough questions.
    chances = np.array([len(rows) ** (2.0 if count < 10 else 0.5) for rows in everyone])
    chosen = random.choice(len(everyone), count, replace=False, p=chances / chances.sum())
    held_start = random.choice([0.8, 0.8, 0.8, 0.8, 0.6, 0.4, 0.2, 0.0])
    shared_threads, topics_known = random.random() < 0.3, random.random() < 0.6
    known, held = [], []
    for author, place in enumerate(chosen):
        rows = everyone[place]
        start = int(len(rows) * held_start)
        end = max(start + 1, round(len(rows) * (held_start + 0.2)))
        kept = (rows[:start] + rows[end:])[-(most or int(2 ** random.uniform(0, 8))) :]
        used = set() if shared_threads else {topic for _, topic in kept} - {None}
        known += [(text, author, topic if topics_known else None) for text, topic in kept]
        held += [
            (text, author)
            for text, topic in rows[start:end][: max(20, 300 // count)]
            if topic not in used
        ]

    if len(held) < 20 or held[0][1] == held[-1][1]:
        return draw_episode(task, random)
    texts, authors, topics = zip(*known, strict=True)
    codes = {}
    topics = [codes.setdefault(topic or row, len(codes)) for row, topic in enumerate(topics)]
    blind = random.random() < 0.12
    evidence = ngram_training.Evidence(
        Texts(list(texts)), np.int32(authors), count, np.int32(topics), blind, 0, 1
    )
    index = evidence.index()
    asked = Texts([text for text, _ in held])
    rows, pieces = count_matrix(asked, index, blind)
    return Episode(evidence, index.levels, pieces, np.array([a for _, a in held])[rows])
