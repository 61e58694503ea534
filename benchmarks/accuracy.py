"""Top-1 accuracy of the default method on every task, beside scikit-learn if asked."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import load, pool, show
from benchmarks.peers import ScikitLearn, ScikitLearnFourViews
from whowrote import Attributor
from whowrote.methods import ngram

TASKS = ("forum200", "tweets200", "lithuanian", "chinese", "forum900", "federalist")


def top_1(predicted, truths) -> str:
    right = np.mean(np.asarray(predicted) == np.asarray(truths))
    return f"{right:.3f} ±{1.96 * np.sqrt(right * (1 - right) / len(truths)):.3f}"


def ours(known, questioned, metadata=False, **settings) -> tuple[str, str]:
    extra = (known.topics, known.dates) if metadata else ()
    model = Attributor(calibrate=False, **settings).fit(known.texts, known.authors, *extra)
    pooled = model.rank(questioned.texts, questioned.authors)
    single = model.predict(questioned.texts)
    return top_1(single, questioned.authors), top_1(pooled.authors[:, 0], pooled.ids)


def peer(model, questioned) -> tuple[str, str]:
    """Pooled, a fitted peer gets the better of joined texts and summed scores."""
    scores, authors = model.decision_function(questioned.texts), np.array(questioned.authors)
    joined = pool(questioned)
    summed = np.stack([scores[authors == author].sum(axis=0) for author in joined.authors])
    pooled = (model.decision_function(joined.texts), summed)
    return top_1(model.classes_[scores.argmax(axis=1)], authors), max(
        top_1(model.classes_[table.argmax(axis=1)], joined.authors) for table in pooled
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--peers", action="store_true", help="slow, above all on forum900")
    parser.add_argument("--network", type=Path, help="from tools.train_weighting --without TASK")
    options = parser.parse_args()
    if options.network:
        ngram.NETWORK_FILE = options.network
    for task in options.tasks:
        data = load(task, "known"), load(task, "questioned")
        rows = [
            ("whowrote", *ours(*data)),
            ("whowrote, given topics and dates", *ours(*data, metadata=True)),
            ("whowrote, topic-blind", *ours(*data, topic_blind=True)),
        ]
        if options.peers:
            for name, kind in (("", ScikitLearn), (", four views", ScikitLearnFourViews)):
                fitted = kind().fit(data[0].texts, data[0].authors)
                rows.append((f"scikit-learn{name}", *peer(fitted, data[1])))
        show(task, ("", "single", "pooled"), rows)


if __name__ == "__main__":
    main()
