"""The figures behind the corroboration's constants, from known text and training corpora only.

First, how far strangers' texts get past the witness's bar for a suspect drawn at random. Then how
many authors stand apart in their own corpus, and how many would in another.
"""

import random

import numpy as np

from benchmarks.common import histories, show
from whowrote import Attributor
from whowrote._core.text import Texts

SOURCES = {
    "forum": ("forum900", "known"),
    "tweets": ("tweets200", "known"),
    "lithuanian": ("lithuanian", "known"),
    "chinese": ("chinese", "known"),
    "reddit": ("training", "en-reddit-2006"),
    "gitter": ("training", "en-gitter"),
    "imdb": ("training", "en-imdb"),
    "usenet": ("training", "en-usenet"),
}
WORDS = (0, 15, 40, 100, 300, 10**6)
MOST_AUTHORS, MOST_TEXTS, DRAWS = 200, 60, 4000


def writers(source: str) -> list[list[str]]:
    found = [own[-MOST_TEXTS:] for own in histories(*SOURCES[source]).values() if len(own) >= 6]
    random.Random(0).shuffle(found)
    return found[:MOST_AUTHORS]


def fitted(known: list[list[str]]) -> Attributor:
    authors = [author for author, own in enumerate(known) for _ in own]
    return Attributor(calibrate=False).fit([text for own in known for text in own], authors)


def stranger_row(source: str, authors: int) -> list[object]:
    everyone, draw = writers(source), random.Random(0)
    authors = min(authors, len(everyone) * 2 // 3)
    pipeline, strangers = fitted(everyone[:authors]).model_.pipeline, everyone[authors:]
    words, supports = [], []
    for _ in range(DRAWS):
        own = draw.choice(strangers)
        texts = draw.sample(own, min(len(own), draw.choice([1, 1, 1, 3, 10, 30])))
        words.append(sum(map(len, Texts(texts).folded_words())))
        supports.append(pipeline.account(Texts(texts), draw.randrange(authors)).support)
    supports, bands = np.array(supports), np.digitize(words, WORDS[1:])
    by_band = [supports[bands == band] for band in range(len(WORDS) - 1)]
    tails = [f"{np.quantile(s, 0.99):+.2f}" if len(s) > 200 else "" for s in by_band]
    return [source, authors, np.mean(supports >= 0), np.mean(supports >= 1), *tails]


def isolation_row(home: str) -> list[object]:
    residents = writers(home)
    row: list[object] = [home, len(fitted(residents).apart) / len(residents)]
    guests = {source: writers(source)[:3] for source in SOURCES}
    model = fitted(
        residents + [own for source in SOURCES for own in guests[source] if source != home]
    )
    demands = iter(model.model_.guards.arrays["demands"][len(residents) :].reshape(-1, 3))
    return row + ["" if s == home else " ".join(f"{d:.1f}" for d in next(demands)) for s in SOURCES]


def main() -> None:
    rows = [stranger_row(source, authors) for authors in (133, 8) for source in SOURCES]
    header = ["", "authors", "pass", "pass by 1", *(f"99%, {n}+ words" for n in WORDS[:-1])]
    show("Strangers against the witness's bar", header, rows)
    rows = [isolation_row(home) for home in ("forum", "tweets", "reddit", "lithuanian")]
    show("The demand on three guests from each other source", ["", "apart", *SOURCES], rows)


if __name__ == "__main__":
    main()
