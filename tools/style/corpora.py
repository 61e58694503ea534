"""The training corpora, their folds, and bodies of text drawn from them."""

import gzip
import json
import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from benchmarks.common import CORPORA
from whowrote._core.text import Texts
from whowrote.comparison.devices import bare_words, plainly_typed
from whowrote.data.preparation import prepare

# Each fold is held out in turn. Each has English of several genres, and languages that the other
# folds lack.
FOLDS = (
    "en-reddit-2006 en-imdb en-wikitalk da-candidates cs-candidates it-tweets es-reviews ja-chat",
    "en-usenet en-stackexchange irc ru-tweets-abroad uk-texts fr-consultation nl-tweets",
    "en-maillist en-gitter en-congress ca-decidim pt-chat",
)
# Judgements: staff write for members of Congress, a support chat's nick has one problem to talk
# about, and each of the Russian writers has a country.
TRUST = {"en-congress": 0.35, "irc": 0.4, "ru-tweets-abroad": 0.7, "en-gitter": 0.7}
LEAST_CHARACTERS = 700
# What preparation makes of a link and a handle, and what the corpora made of a link.
LINK, HANDLE, MASKED_LINK = "http://example.org", "@user", "URL"


class Post(NamedTuple):
    text: str
    topic: str | None
    domain: str | None


Writer = list[Post]  # In time order.


@dataclass(frozen=True)
class Source:
    name: str
    writers: list[Writer]

    @property
    def language(self) -> str:
        return "en" if self.name == "irc" else self.name[:2]

    @property
    def weight(self) -> float:
        """Large corpora count for more, but not in proportion."""
        return len(self.writers) ** 0.7 * TRUST.get(self.name, 1)

    @cached_property
    def plain(self) -> list[Writer]:
        return _rewritten(self.writers, lambda texts: list(map(plainly_typed, texts)))

    @cached_property
    def bare(self) -> list[Writer]:
        return _rewritten(self.plain, bare_words)


def _rewritten(writers: list[Writer], change: Callable[[list[str]], list[str]]) -> list[Writer]:
    """Those who are left with enough text."""
    texts = iter(change([post.text for posts in writers for post in posts]))
    changed = [
        [Post(text, *post[1:]) for post in posts if (text := next(texts))] for posts in writers
    ]
    return [p for p in changed if len(p) > 1 and sum(len(x.text) for x in p) >= LEAST_CHARACTERS]


def load(name: str) -> Source:
    path = CORPORA / ("irc/messages.jsonl.gz" if name == "irc" else f"training/{name}.jsonl.gz")
    writers = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            text = re.sub(rf"\b{MASKED_LINK}\b", LINK, row["text"])
            writers[row["author"]].append(Post(text, row.get("topic"), row.get("domain")))
    return Source(
        name, _rewritten(list(writers.values()), lambda t: prepare(Texts(t)).texts.as_read())
    )


def excerpt(
    posts: Writer, characters: int, chance: random.Random, avoid: Container[str | None] = ()
) -> list[Post]:
    """Neighbouring posts up to so many characters, on none of the topics to avoid."""
    first, taken = chance.randrange(len(posts)), []
    for post in posts[first:] + posts[:first][::-1]:
        if post.topic in avoid:
            continue
        if len(post.text) > characters:
            opening, ending = post.text[:characters], post.text[-characters:].split(" ", 1)[-1]
            post = post._replace(text=opening if chance.random() < 0.7 else ending)
        taken.append(post)
        if (characters := characters - len(post.text)) <= 30:
            break
    return taken


def texts_of(posts: list[Post]) -> list[str]:
    return [post.text for post in posts]


def two_excerpts(
    posts: Writer, sizes: tuple[int, int], chance: random.Random
) -> tuple[list[Post], list[Post]]:
    """As far apart as the writer allows: in site or in time, and in topic."""
    domain = chance.choice(posts).domain
    here, there = [], []
    if domain is not None and chance.random() < 0.6:
        here = [post for post in posts if post.domain == domain]
        there = [post for post in posts if post.domain != domain]
    if min(len(here), len(there)) < 3:
        cut = min(len(posts) - 1, max(1, round(len(posts) * chance.uniform(0.3, 0.7))))
        here, there = chance.sample([posts[:cut], posts[cut:]], 2)
    first = excerpt(here, sizes[0], chance)
    topics = {post.topic for post in first} - {None}
    return first, excerpt(there, sizes[1], chance, topics) or excerpt(there, sizes[1], chance)


def between(least: int, most: int, chance: random.Random) -> int:
    """Evenly on a log scale."""
    return int(least * (most / least) ** chance.random())


def _cipher(chance: random.Random) -> list[str]:
    letters = {}
    if chance.random() < 0.25:
        first = ord(chance.choice("αաа"))
        shuffled = chance.sample(string.ascii_lowercase, 26)
        letters = {letter: chr(first + place) for place, letter in enumerate(shuffled)}
    else:
        for group in ("aeiouy", "bcdfghjklmnpqrstvwxz"):
            moved = [letter for letter in group if chance.random() < 0.85]
            letters.update(zip(moved, chance.sample(moved, len(moved)), strict=True))
    letters |= {old.upper(): new.upper() for old, new in letters.items()}
    return [letters.get(chr(code), chr(code)) for code in range(128)]


def replaced(bodies: list[list[str]], old: str, new: str) -> list[list[str]]:
    return [[text.replace(old, new) for text in body] for body in bodies]


def enciphered(bodies: list[list[str]], chance: random.Random) -> list[list[str]]:
    """Other letters for the same habits: what an unseen language looks like."""
    table = _cipher(chance)
    bodies = [[text.translate(table) for text in body] for body in bodies]
    for placeholder in (LINK, HANDLE):
        bodies = replaced(bodies, placeholder.translate(table), placeholder)
    return bodies
