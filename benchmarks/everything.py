"""Every feature, through Python and the command line, on tiny, large, non-Latin and long input."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import whowrote
from benchmarks.common import best_seconds, load, run_command, show, write_jsonl
from whowrote import Attributor, Corpus
from whowrote.cli.demo import EXAMPLE
from whowrote.report.case import write_ranking
from whowrote.report.links import write_links

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз")


def inputs() -> Iterator[tuple[str, Corpus, Corpus]]:
    yield "tiny", *(whowrote.read(EXAMPLE / f"{part}.csv") for part in ("known", "questioned"))
    chat = load("irc", "messages")
    busiest = {author for author, _ in Counter(chat.authors).most_common(100)}
    known = chat.take(row for row, author in enumerate(chat.authors) if author in busiest)
    yield "large", known, chat
    yield (
        "Cyrillic",
        *(replace(c, texts=[t.translate(CYRILLIC) for t in c.texts]) for c in (known, chat)),
    )
    yield (
        "Chinese",
        load("chinese", "known"),
        load("chinese", "questioned").take([*range(1761)] * 100),
    )

    def books(corpus: Corpus, each: int) -> Corpus:
        texts = ["\n".join(corpus.texts[at : at + each]) for at in range(0, len(corpus), each)]
        return Corpus(texts, [f"a{number % 20}" for number in range(len(texts))])

    yield "long", books(load("forum200", "known"), 60), books(load("forum900", "known"), 2000)


def measure(
    known: Corpus, asked: Corpus, folder: Path
) -> Iterator[tuple[str, float, float | None]]:
    known_file, asked_file = (
        write_jsonl(folder / "known.jsonl", known),
        write_jsonl(folder / "asked.jsonl", asked),
    )
    one_file = write_jsonl(folder / "one.jsonl", asked.take([0]))
    saved, page, author = folder / "model.whowrote", folder / "page.html", known.authors[0]
    rows = ("--format", "jsonl")

    def both(name: str, work, *command) -> tuple[str, float, float | None]:
        seconds = best_seconds(work, 1)
        seconds = min(seconds, best_seconds(work, 2)) if seconds < 0.5 else seconds
        return name, seconds, run_command(*command)[0] if command else None

    yield both("read", lambda: whowrote.read(asked_file, questioned=True))
    for method in ("pairwise", "one-class", "ngram"):
        model = Attributor(method)
        fit = ("fit", known_file, "-o", saved, "--method", method)
        yield both(f"fit {method}", lambda m=model: m.fit(known.texts, known.authors), *fit)
        yield both(
            f"rank {method}", lambda m=model: m.rank(asked.texts), "rank", saved, asked_file, *rows
        )
    yield both("save", lambda: model.save(saved))
    yield both("load", lambda: whowrote.load(saved))
    verify = ("verify", saved, asked_file, "--author", author, *rows)
    yield both("verify pooled", lambda: model.verify(asked.texts, author), *verify)
    yield both(
        "verify each", lambda: model.verify(asked.texts, author, each=True), *verify, "--each"
    )
    one = asked.texts[:1]
    yield both("explain one text", lambda: model.explain(one, author))
    report = ("rank", saved, one_file, "--report", page)
    yield both(
        "case report", lambda: write_ranking(page, model, one, None, model.rank(one)), *report
    )
    yield both("features", lambda: whowrote.count_features(known.texts), "features", known_file)
    yield both("evaluate", lambda: whowrote.evaluate(Attributor(), known), "evaluate", known_file)
    yield both("link", lambda: whowrote.link(known.texts, known.authors), "link", known_file)
    links = whowrote.link(known.texts, known.authors, 1)
    report = ("link", known_file, "--top", 1, "--report", page)
    yield both("link report", lambda: write_links(page, links), *report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="tiny, large, Cyrillic, Chinese or long")
    wanted, header, cells = parser.parse_args().names, [""], {}
    for name, known, asked in inputs():
        if wanted and name not in wanted:
            continue
        header.append(name)
        for label, corpus in (("known", known), ("questioned", asked)):
            size = f"{len(corpus):,} texts, {sum(map(len, corpus.texts)) / 1e6:.2f}M"
            cells.setdefault(label, []).append(size)
        with tempfile.TemporaryDirectory() as folder:
            for feature, python, command in measure(known, asked, Path(folder)):
                cells.setdefault(feature, []).append(
                    f"{python:.3f}" + (f" / {command:.2f}" if command else "")
                )
    show("Seconds: Python / command line", header, [(name, *row) for name, row in cells.items()])


if __name__ == "__main__":
    main()
