"""The public tasks, and the timing and printing that every benchmark shares."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.table import Table

from whowrote import Corpus

SHARED = Path(os.environ.get("WHOWROTE_SHARED", Path(__file__).parents[2] / "shared"))
CORPORA = SHARED / "corpora"


def task_file(task: str, part: str) -> Path:
    return CORPORA / task / f"{part}.jsonl.gz"


def load(task: str, part: str) -> Corpus:
    """A task's rows exactly as published, so that peers and whowrote get the same text."""
    with gzip.open(task_file(task, part), "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]

    def column(name: str) -> list | None:
        return [row.get(name) for row in rows] if any(name in row for row in rows) else None

    return Corpus(*map(column, ("text", "author", "id", "topic", "date")))


def by_author(corpus: Corpus) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for text, author in zip(corpus.texts, corpus.authors, strict=True):
        grouped.setdefault(author, []).append(text)
    return grouped


@cache
def histories(task: str, part: str) -> dict[str, list[str]]:
    return by_author(load(task, part))


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def show(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*header, title=title, title_justify="left")
    for row in rows:
        table.add_row(*(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(width=160, markup=False).print(table)


def pool(corpus: Corpus) -> Corpus:
    """Each author's texts joined into one."""
    joined = by_author(corpus)
    return Corpus(["\n".join(texts) for texts in joined.values()], list(joined))


def peak_memory() -> float:
    """This process's highest resident megabytes so far."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def run_command(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one whole `whowrote` process, whose output is discarded."""
    # The peak comes from inside, because a child's rusage starts from its parent's.
    program = (
        "import sys; from whowrote.cli import main; status = main(); "
        "print(open('/proc/self/status').read(), file=sys.stderr); sys.exit(status)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr[:1000])
    return seconds, int(done.stderr.split("VmHWM:")[1].split()[0]) / 1024


def write_jsonl(path: Path, corpus: Corpus) -> Path:
    with path.open("w", encoding="utf-8") as stream:
        for row, (text, author) in enumerate(zip(corpus.texts, corpus.authors, strict=True)):
            print(json.dumps({"id": row, "author": author, "text": text}), file=stream)
    return path
