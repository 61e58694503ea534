"""Whole processes: a million comments, flat memory, one comment, and all of irc."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import whowrote
from benchmarks.common import best_seconds, load, run_command, show, task_file, write_jsonl


def write_stream(path: Path, texts: list[str], count: int) -> Path:
    encoded = itertools.cycle([json.dumps(text, ensure_ascii=False) for text in texts])
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(f'{{"id": {row}, "text": {next(encoded)}}}\n' for row in range(count))
    return path


def tweets(folder: Path) -> None:
    known, texts = load("tweets200", "known"), load("stream", "tweets").texts
    model, saved = whowrote.Attributor().fit(known.texts, known.authors), folder / "tweets.whowrote"
    model.save(saved)

    def rank_file(count: int, repeats: int) -> tuple[float, float]:
        path = write_stream(folder / "in.jsonl", texts, count)
        (folder / "out.jsonl").unlink(missing_ok=True)
        return min(
            run_command("rank", saved, path, "-o", folder / "out.jsonl") for _ in range(repeats)
        )

    million = list(itertools.islice(itertools.cycle(texts), 1_000_000))
    in_memory, whole = best_seconds(lambda: model.rank(million)), rank_file(1_000_000, 3)[0]
    small, large = rank_file(500_000, 1)[1], rank_file(5_000_000, 1)[1]
    one = min(run_command("rank", saved, "--text", texts[10])[0] for _ in range(20))
    numpy = best_seconds(
        lambda: subprocess.run([sys.executable, "-c", "import numpy"], check=True), 20
    )
    rows = [
        ("a million comments, texts/s: command, Python", 1e6 / whole, 1e6 / in_memory),
        ("peak MB: 5 million, 500,000", large, small),
        ("ms: one comment, import numpy", one * 1e3, numpy * 1e3),
    ]
    show(
        "whowrote rank",
        ("", "", "", "ratio"),
        [(n, f"{a:,.0f}", f"{b:,.0f}", a / b) for n, a, b in rows],
    )


def irc(folder: Path) -> None:
    corpus = load("irc", "messages")
    sizes, seen, asked = Counter(corpus.authors), Counter(), []
    for author in corpus.authors:
        seen[author] += 1
        asked.append(seen[author] > sizes[author] - sizes[author] // 5)
    known, questioned = (
        corpus.take(np.flatnonzero(np.equal(asked, side))) for side in (False, True)
    )
    saved, output = folder / "irc.whowrote", folder / "out.jsonl"
    everything = run_command("fit", task_file("irc", "messages"), "-o", saved)
    fit = run_command("fit", write_jsonl(folder / "known.jsonl", known), "-o", saved)
    rank = run_command("rank", saved, write_jsonl(folder / "asked.jsonl", questioned), "-o", output)
    lists = [[s["author"] for s in json.loads(line)["suspects"]] for line in output.open()]
    pairs = list(zip(lists, questioned.authors, strict=True))
    rows = [
        ("authors", len(whowrote.load(saved).classes_)),
        ("fit on all messages", "{:.1f} s, {:,.0f} MB".format(*everything)),
        (f"fit on {len(known):,}", "{:.1f} s, {:,.0f} MB".format(*fit)),
        ("model", f"{saved.stat().st_size / 2**20:.0f} MB"),
        (
            f"rank {len(questioned):,}",
            f"{len(questioned) / rank[0]:,.0f} texts/s, {rank[1]:,.0f} MB",
        ),
        ("top-1", float(np.mean([found[0] == truth for found, truth in pairs]))),
        ("top-10", float(np.mean([truth in found for found, truth in pairs]))),
    ]
    show("irc: each author's last fifth is questioned", ("", ""), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tweets(Path(scratch))
        irc(Path(scratch))
