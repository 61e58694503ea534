"""Choosing the n-grams that get a row, and measuring how common every n-gram is."""

import random
import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.style.corpora import Source, excerpt, texts_of
from whowrote._core import style
from whowrote._core.text import Texts
from whowrote.comparison.space import packed

# What fits in 12 MB. On held-out corpora this did better than twice the rows of half the width.
ROWS = 2**15
COMMON_TOKENS = 400
PAGE, MOST_PAGES = 2500, 800
# No n-gram of fewer writers than these leaves a trace in the weights.
FEWEST_FOR_A_ROW, FEWEST_FOR_A_BAND = 6, 3
# An n-gram is middling, and then common, if so many of one language's pages hold it. Judgements.
BAND_SHARES = (1 / 64, 1 / 8)


class Chosen(NamedTuple):
    keys: NDArray[np.uint32]
    common_tokens: NDArray[np.uint32]
    bands: NDArray[np.uint8]


def _pages(source: Source) -> list[list[str]]:
    chance = random.Random(0)
    return [texts_of(excerpt(posts, PAGE, chance)) for posts in source.writers[:MOST_PAGES]]


def _common_tokens(sources: list[Source]) -> NDArray[np.uint32]:
    scores: Counter[str] = Counter()
    for source in sources:
        pages = _pages(source)
        for page in pages:
            tokens = sorted(set(re.findall(r"\w+(?:['’]\w+)*|\S", " ".join(page).lower())))
            scores.update(dict.fromkeys(tokens, source.weight / len(pages)))
    return np.unique(style.token_symbols(Texts([t for t, _ in scores.most_common(COMMON_TOKENS)])))


def choose(sources: list[Source]) -> Chosen:
    common_tokens = _common_tokens(sources)
    counter = style.Vocabulary(np.zeros(0, np.uint32), common_tokens)
    found = [counter.census(*packed(_pages(source))) for source in sources]
    keys = np.unique(np.concatenate([own[holders > 1] for own, holders in found]))
    scores, writers = np.zeros(len(keys)), np.zeros(len(keys))
    uses, pages = defaultdict(lambda: np.zeros(len(keys))), Counter()
    for source, (own, holders) in zip(sources, found, strict=True):
        count = min(len(source.writers), MOST_PAGES)
        places = np.searchsorted(keys, own).clip(max=len(keys) - 1)
        is_kept = keys[places] == own
        places, holders = places[is_kept], holders[is_kept]
        # The root favours n-grams that many corpora use over one corpus's subject.
        scores[places] += source.weight * np.sqrt((holders - 1) / count)
        writers[places] += holders
        uses[source.language][places] += holders
        pages[source.language] += count

    ranked = keys[np.argsort(-scores * (writers >= FEWEST_FOR_A_ROW), kind="stable")]
    _, first_in_slot = np.unique(ranked >> (32 - style.SLOT_BITS), return_index=True)

    shares = np.max([(uses[code] - FEWEST_FOR_A_BAND + 1) / pages[code] for code in uses], 0)
    bands = np.zeros(2**style.BAND_BITS, np.uint8)
    own_bands = np.searchsorted(BAND_SHARES, shares).astype(np.uint8)
    np.maximum.at(bands, keys >> (32 - style.BAND_BITS), own_bands)
    four_to_a_byte = bands.reshape(-1, 4) @ np.array([1, 4, 16, 64], np.uint8)
    return Chosen(ranked[np.sort(first_in_slot)][:ROWS], common_tokens, four_to_a_byte)
