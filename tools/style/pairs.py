"""Cases with known answers, drawn from corpora that a vector was not trained on."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tools.style.corpora import Post, Source, Writer, between, excerpt, texts_of, two_excerpts

KNOWN_SIZES, QUESTIONED_SIZES = (300, 16000), (40, 8000)
# The share of cases in which the other writer is on the known texts' very subject, where a corpus
# has threads or rooms. A judgement: people are suspected because they write about the same things.
SAME_SUBJECT = 0.4
SHORTEST_DOCUMENT, MOST_DOCUMENT_CASES = 1200, 400


class Case(NamedTuple):
    """One writer's known texts; more of theirs; and as much by another writer of that site."""

    known: list[str]
    same: list[str]
    other: list[str]
    writer: int
    shares_subject: bool


def _subject(post: Post) -> str | None:
    return post.topic or post.domain


def _size(posts: list[Post]) -> int:
    return sum(len(post.text) for post in posts)


def _on_one_subject(
    posts: Writer, rival: Writer, sizes: tuple[int, int], chance: random.Random
) -> tuple[list[Post], list[Post], list[Post]]:
    """Known texts, the writer's nearest others, and the rival's, from threads that both are in."""
    shared = set(map(_subject, posts)) & set(map(_subject, rival))
    nearest = sorted(chance.sample(posts, len(posts)), key=lambda p: _subject(p) not in shared)
    cut = min(len(posts) - 1, max(1, sum(_subject(post) in shared for post in posts) * 2 // 3))
    known = excerpt(nearest[:cut], sizes[0], chance)
    subjects = set(map(_subject, known))
    other = excerpt([post for post in rival if _subject(post) in subjects], sizes[1], chance)
    rest = nearest[cut:]
    return (
        known,
        excerpt([p for p in rest if _subject(p) in shared] or rest, sizes[1], chance),
        other,
    )


def cases(source: Source, count: int, seed: int = 0) -> Iterator[Case]:
    chance, writers = random.Random(seed), source.writers
    present = defaultdict(set)
    for number, posts in enumerate(writers):
        for subject in set(map(_subject, posts)) - {None}:
            present[subject].add(number)
    for _ in range(count):
        writer = chance.randrange(len(writers))
        posts = writers[writer]
        sizes = between(*KNOWN_SIZES, chance), between(*QUESTIONED_SIZES, chance)
        met = Counter(n for post in posts for n in present[_subject(post)] if n != writer)
        if shares_subject := bool(met) and chance.random() < SAME_SUBJECT:
            rival = chance.choice(met.most_common(5))[0]
            known, same, other = _on_one_subject(posts, writers[rival], sizes, chance)
        else:
            rival = (writer + chance.randrange(1, len(writers))) % len(writers)
            known, same = two_excerpts(posts, sizes, chance)
            other = excerpt(writers[rival], sizes[1], chance)
        # Equal amounts, so that length tells nothing.
        size = min(_size(same), _size(other))
        same, other = excerpt(same, size, chance), excerpt(other, size, chance)
        yield Case(texts_of(known), texts_of(same), texts_of(other), writer, shares_subject)


def document_cases(source: Source, seed: int = 0) -> Iterator[Case]:
    """Letters and essays: one long text against a few others, where a corpus has such writers."""
    chance = random.Random(seed)
    long = (
        [post for post in posts if len(post.text) >= SHORTEST_DOCUMENT] for posts in source.writers
    )
    writers = {number: posts for number, posts in enumerate(long) if len(posts) > 1}
    for _ in range(min(3 * len(writers), MOST_DOCUMENT_CASES) if len(writers) > 10 else 0):
        writer, rival = chance.sample(list(writers), 2)
        same, *rest = chance.sample(writers[writer], len(writers[writer]))
        known = [post for post in rest if not post.topic or post.topic != same.topic] or rest
        other = chance.choice(writers[rival])
        size = min(len(same.text), len(other.text))
        known = texts_of(known[: chance.choice((1, 1, 2, 4))])
        yield Case(known, [same.text[:size]], [other.text[:size]], writer, False)
