"""The figures behind the corroboration's constants, from known text and training corpora only.

A stranger is counted wherever the witness alone would uphold a match, whatever the method says. So
these are upper limits, and they hold for every method.
"""

import random

import numpy as np

from benchmarks.common import histories, show
from benchmarks.traits import TRAITS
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
MOST_AUTHORS, MOST_TEXTS, DRAWS, POOL = 200, 40, 4000, 8


def writers(source: str) -> list[list[str]]:
    found = [own[-MOST_TEXTS:] for own in histories(*SOURCES[source]).values() if len(own) >= 6]
    random.Random(0).shuffle(found)
    return found[:MOST_AUTHORS]


def fitted(known: list[list[str]]) -> Attributor:
    """The witness is the same for every method, so this is the quickest."""
    authors = [author for author, own in enumerate(known) for _ in own]
    texts = [text for own in known for text in own]
    return Attributor("one-class", calibrate=False).fit(texts, authors)


def support(model: Attributor, texts: list[str], author: int) -> float:
    found = model.model_.pipeline.account(Texts(texts), author)
    return -np.inf if found.is_apart else found.support


def upheld(model: Attributor, strangers: list[list[str]], author: int) -> list[float]:
    """The shares of single texts, and of pools."""
    singles, pools = [[t] for own in strangers for t in own[:3]], [own[:POOL] for own in strangers]
    return [np.mean([support(model, q, author) >= 0 for q in asked]) for asked in (singles, pools)]


def stranger_row(source: str, authors: int) -> list[object]:
    everyone, draw = writers(source), random.Random(0)
    authors = min(authors, len(everyone) * 2 // 3)
    model, strangers = fitted(everyone[:authors]), everyone[authors:]
    words, supports = [], []
    for _ in range(DRAWS):
        own = draw.choice(strangers)
        texts = draw.sample(own, min(len(own), draw.choice([1, 1, 1, 3, 10, 30])))
        words.append(sum(map(len, Texts(texts).folded_words())))
        supports.append(max(support(model, texts, draw.randrange(authors)), -9))
    supports, bands = np.array(supports), np.digitize(words, WORDS[1:])
    by_band = [supports[bands == band] for band in range(len(WORDS) - 1)]
    tails = [f"{np.quantile(s, 0.99):+.2f}" if len(s) > 200 else "" for s in by_band]
    return [source, authors, np.mean(supports >= 0), np.mean(supports >= 1), *tails]


def trait_row(source: str) -> list[object]:
    everyone, rates = writers(source), {}
    known, strangers = everyone[:100], everyone[100:]
    for turn in range(3):
        names = list(TRAITS)[turn::3]
        victims = [list(map(TRAITS[name], own)) for name, own in zip(names, known, strict=False)]
        model = fitted(victims + known[len(victims) :])
        for author, name in enumerate(names):
            rates[name] = upheld(model, [list(map(TRAITS[name], s)) for s in strangers], author)
    worst = max(rates, key=lambda name: sum(rates[name]))
    return [source, *np.mean(list(rates.values()), axis=0), worst, *rates[worst]]


def isolation_row(home: str, authors: int) -> list[object]:
    """One writer of each other source in turn is planted, and the rest of theirs are strangers."""
    residents = writers(home)[:authors]
    demands = fitted(residents).model_.guards.arrays["demands"]
    row: list[object] = [home, authors, np.mean(np.isinf(demands)), np.mean(demands > 0)]
    for source in SOURCES:
        guest, *strangers = writers(source)[:60]
        rates = [] if source == home else upheld(fitted([guest, *residents]), strangers, 0)
        row.append(" / ".join(f"{rate:.2f}" for rate in rates))
    return row


def main() -> None:
    rows = [stranger_row(source, authors) for authors in (133, 8) for source in SOURCES]
    header = ["", "authors", "pass", "pass by 1", *(f"99%, {n}+ words" for n in WORDS[:-1])]
    show("Strangers against the witness's bar, for a suspect drawn at random", header, rows)
    rows = [trait_row(source) for source in ("forum", "tweets", "reddit")]
    header = ["", "mean, single", "pooled", "worst trait", "single", "pooled"]
    show("Strangers who share a trait with the suspect", header, rows)
    rows = [isolation_row(home, n) for home in ("forum", "reddit", "imdb") for n in (80, 12)]
    header = ["among", "authors", "apart", "with a demand", *SOURCES]
    show("Strangers from a planted writer's source, single / pooled", header, rows)


if __name__ == "__main__":
    main()
