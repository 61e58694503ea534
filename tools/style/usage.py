"""How often the training writers use the habits that a report counts."""

import json
import random
from pathlib import Path

import numpy as np

from tools.style.corpora import Source, excerpt, texts_of
from whowrote.comparison.habits import PATTERNS, PER, Tally

PAGE, MOST_PAGES, WORDS = 1500, 300, 600


def _tally(source: Source) -> Tally:
    chance = random.Random(0)
    pages = (texts_of(excerpt(posts, PAGE, chance)) for posts in source.plain[:MOST_PAGES])
    return Tally([text for page in pages for text in page])


def write_usage(sources: list[Source], path: Path) -> None:
    tallies, weights = list(map(_tally, sources)), [source.weight for source in sources]
    rates = {
        key: np.average([tally.use(key).rate for tally in tallies], weights=weights)
        for key in PATTERNS
    }
    # The median of the corpora leaves out any one's subject.
    english = [t for t, source in zip(tallies, sources, strict=True) if source.language == "en"]
    keys = sorted(english[0].counts.keys() - PATTERNS)
    medians = PER * np.median([[t.counts[key] / t.size for key in keys] for t in english], axis=0)
    rates |= {keys[row]: medians[row] for row in np.argsort(-medians, kind="stable")[:WORDS]}
    path.write_text(json.dumps({key: round(float(rate), 2) for key, rate in rates.items()}) + "\n")
