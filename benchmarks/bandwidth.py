"""How near the default method's scoring is to what memory can deliver, on one thread."""

import numpy as np

from benchmarks.common import best_seconds, load, show
from whowrote import Attributor
from whowrote._core.text import Texts
from whowrote.features.ngrams import Occurrences

ORDERS = np.array([5, 2, 6, 3])
CACHE_LINE = 64


def main() -> None:
    known, texts = load("tweets200", "known"), load("stream", "tweets").texts
    model = Attributor().fit(known.texts, known.authors).set_params(threads=1)
    arrays, sample = model.model_.parameters.arrays, texts[::100]

    # Each place of each view reads at least one bucket, and one row or record.
    found = Occurrences.of(Texts(sample), arrays["common_tokens"], False)
    places = np.sum(np.bincount(found.views, np.diff(found.starts)) / ORDERS) / len(sample)
    size = places * (CACHE_LINE + len(arrays["rows"]) / len(arrays["row_suffixes"]))
    repeated, block = sample[::20] * 2000, np.ones(2**26, np.int64)
    rate, cached = (
        len(batch) / best_seconds(lambda b=batch: model.rank(b)) for batch in (texts, repeated)
    )
    rows = [
        ("table, MB", sum(array.nbytes for array in arrays.values()) / 1e6),
        ("read for each text, kB", float(size / 1e3)),
        ("so read at random while scoring, GB/s", float(size * rate / 1e9)),
        ("one thread reading memory in order, GB/s", block.nbytes / best_seconds(block.max) / 1e9),
        ("speed-up when the texts repeat and all is cached", cached / rate),
    ]
    show("stream with the tweets200 model", ("", ""), rows)


if __name__ == "__main__":
    main()
