"""Both papers' experiments on the public tasks. Figures go to the folder given."""

import sys
from pathlib import Path

import whowrote
from benchmarks.common import best_seconds, load, show
from whowrote import Attributor
from whowrote.evaluation import Table
from whowrote.evaluation.ablation import ablation
from whowrote.evaluation.counted import Counted
from whowrote.evaluation.demir import demir_tables
from whowrote.evaluation.splits import Split, make_splits
from whowrote.evaluation.subset import smallest_subset


def print_table(table: Table) -> None:
    show(table.title, table.rows[0], [row.values() for row in table.rows])


def one_class_paper(task: str, language: str, folder: Path) -> None:
    data = load(task, "known"), load(task, "questioned")
    full, general = (
        Attributor("one-class", language, calibrate=False, features=features)
        for features in ("general+language", "general")
    )
    found = whowrote.evaluate(full, *data, compare=general, experiments=["ablation"])
    default = whowrote.evaluate(Attributor(), *data, strangers=load(task, "strangers"))
    print(f"\n{task}")
    for table in (
        *found.tables.values(),
        default.tables["ranking"],
        default.tables["list_lengths"],
    ):
        print_table(table)
    found.curves["list_precision"] |= default.curves.pop("list_precision")
    found.plot(folder / task)
    default.plot(folder / task)

    split = Split.of(*data)
    whole = best_seconds(lambda: ablation(full, split))
    counting = best_seconds(lambda: Counted.of(full, split, pooled=True))
    fit = best_seconds(
        lambda: general.fit(data[0].texts, data[0].authors, data[0].topics, data[0].dates)
    )
    show(
        "Seconds",
        ("ablation", "of which counting", "15 fits on general features"),
        [(whole, counting, 15 * fit)],
    )


def pairwise_paper() -> None:
    known = load("tweets200", "known")
    for method in ("pairwise", "ngram"):
        for table in demir_tables(Attributor(method), known, draws=100).values():
            print_table(table)
    print_table(smallest_subset(Attributor("pairwise"), next(make_splits(known, "date", 0, 0))))


if __name__ == "__main__":
    one_class_paper("lithuanian", "lt", Path(sys.argv[1]))
    one_class_paper("forum200", "en", Path(sys.argv[1]))
    pairwise_paper()
