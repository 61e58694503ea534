"""Whole runs of the command line, beside another release: python -m benchmarks.command_line OTHER.

OTHER is that release's `whowrote` program. A second argument changes the number of tweets.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.common import load, show, task_file

TWEETS = 1_500_000


def best_seconds(commands: list[list[object]], rounds: int, output: Path) -> list[float]:
    """In turns, so that a change in the machine's load falls on all alike."""

    def seconds(command: list[object]) -> float:
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - start

    times = [list(map(seconds, commands)) for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))


def main(folder: Path, other: str, count: int) -> None:
    texts, output = load("stream", "tweets").texts, folder / "out.jsonl"
    table = pd.DataFrame(
        {"id": range(count), "text": itertools.islice(itertools.cycle(texts), count)}
    )
    table.to_csv(folder / "in.csv", index=False)
    table.to_json(folder / "in.jsonl", orient="records", lines=True, force_ascii=False)
    table.to_parquet(folder / "in.parquet")
    programs = {
        folder / "other": other,
        folder / "ours": Path(sys.executable).with_name("whowrote"),
    }
    for model, program in programs.items():
        subprocess.run([program, "fit", task_file("tweets200", "known"), "-o", model], check=True)
    cases = {"one tweet, from a cold start": (["--text", texts[10]], 20)} | {
        f"{count:,} tweets from {kind}": ([folder / f"in.{kind}", "-o", output], 2)
        for kind in ("csv", "jsonl", "parquet")
    }
    rows = []
    for name, (arguments, rounds) in cases.items():
        commands = [[program, "rank", model, *arguments] for model, program in programs.items()]
        theirs, ours = best_seconds(commands, rounds, output)
        rows.append((name, theirs, ours, theirs / ours))
    show("Seconds for whowrote rank, top 10", ("", "the other", "this", "ratio"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else TWEETS)
