"""Whole runs of the command line: python -m benchmarks.command_line OTHER [CASE ...].

OTHER is the `whowrote` program of the release to compare with.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import whowrote
from benchmarks.common import load, show, task_file

CASES = ("cold", "csv", "jsonl", "parquet", "watch")
TWEETS, COMMENTS_AN_ACCOUNT, SUSPECTS = 1_500_000, 10, 20


def best_seconds(commands: list[list[object]], rounds: int, folder: Path) -> list[float]:
    """In turns, so that a change in the machine's load falls on all alike."""

    def seconds(command: list[object]) -> float:
        for path in folder.glob("out.*"):
            path.unlink()
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - start

    times = [list(map(seconds, commands)) for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))


def tweets(count: int) -> pd.DataFrame:
    texts = itertools.cycle(load("stream", "tweets").texts)
    return pd.DataFrame({"id": range(count), "text": list(itertools.islice(texts, count))})


def write(table: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".csv":  # Otherwise pandas leaves a text's carriage return unquoted.
        table.to_csv(path, index=False, lineterminator="\r\n")
    elif path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True, force_ascii=False)
    else:
        table.to_parquet(path)


def ranking(folder: Path, programs: dict[Path, object], case: str) -> tuple[object, ...]:
    if case == "cold":
        name, arguments, rounds = (
            "one tweet, from a cold start",
            ["--text", tweets(11).text[10]],
            20,
        )
    else:
        write(tweets(TWEETS), path := folder / f"in.{case}")
        name, rounds = f"{TWEETS:,} tweets from {case}", 2
        arguments = [path, "-o", folder / "out.jsonl"]
    commands = [[program, "rank", model, *arguments] for model, program in programs.items()]
    theirs, ours = best_seconds(commands, rounds, folder)
    return name, theirs, ours, theirs / ours


def watching(folder: Path, model: Path, program: object) -> None:
    feed, table = folder / "feed.csv", tweets(200_000)
    accounts = np.random.default_rng(0).integers(len(table) // COMMENTS_AN_ACCOUNT, size=len(table))
    write(table.assign(account=accounts), feed)
    run = [model, feed, "-o", folder / "out.jsonl"]
    options = ["--suspects", ",".join(whowrote.load(model).classes_[:SUSPECTS])]
    watch = ["watch", *run, *options, "--state", folder / "out.state"]
    ranked, watched = best_seconds([[program, "rank", *run], [program, *watch]], 3, folder)
    rows = [(f"{len(table):,} tweets", ranked, watched, ranked / watched)]
    show("Seconds", ("", "rank", "watch --state", "share of rank's rate"), rows)


def main(folder: Path, other: str, cases: list[str]) -> None:
    ours = Path(sys.executable).with_name("whowrote")
    programs: dict[Path, object] = {folder / "other": other, folder / "ours": ours}
    for model, program in programs.items():
        subprocess.run([program, "fit", task_file("tweets200", "known"), "-o", model], check=True)
    if rows := [ranking(folder, programs, case) for case in cases if case != "watch"]:
        show("Seconds for whowrote rank, top 10", ("", "the other", "this", "ratio"), rows)
    if "watch" in cases:
        watching(folder, folder / "ours", ours)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("cases", nargs="*", default=CASES, help=", ".join(CASES))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), given.other, given.cases)
