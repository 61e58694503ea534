"""Time and memory to read large exports, which should grow no faster than the files do."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.common import load, show

START = datetime(2020, 1, 1)
WHOLE = "rows = len(whowrote.read(path))"
STREAMED = "rows = sum(len(b.texts) for b in Questions(path, None, ReadOptions()).as_they_arrive())"
PROGRAM = """
import sys, time, whowrote
from benchmarks.common import peak_memory
from whowrote.cli.questions import Questions, ReadOptions
path, start = sys.argv[1], time.process_time()
{}
print(rows, time.process_time() - start, peak_memory())
"""


def whatsapp(number: int, author: str, text: str) -> str:
    return f"{START + timedelta(seconds=20 * number):%d/%m/%Y, %H:%M} - {author}: {text}\n"


def mbox(number: int, author: str, text: str) -> str:
    moment = START + timedelta(seconds=20 * number)
    return (
        f"From {author}@example.org {moment:%a %b %d %H:%M:%S %Y}\nFrom: <{author}@example.org>\n"
        f"To: list@example.org\nSubject: Re: a thread\nDate: {moment:%d %b %Y %H:%M:%S} +0000\n"
        f"Message-ID: <{number}@example.org>\nReferences: <{number // 9 * 9}@example.org>\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{text}\n\n-- \n{author}\n\n"
        "On 1 Jan 2020, at 09:15, somebody wrote:\n> What do you think?\n\n"
    )


def telegram(number: int, author: str, text: str) -> str:
    moment = START + timedelta(seconds=20 * number)
    message = {
        "id": number,
        "type": "message",
        "date": moment.isoformat(),
        "date_unixtime": str(1577836800 + 20 * number),
        "from": author,
        "from_id": f"user{author}",
        "text": text,
        "text_entities": [{"type": "plain", "text": text}],
    }
    return ",\n" * bool(number) + json.dumps(message, indent=1, ensure_ascii=False)


# For each: the task whose texts fill it, what comes before and after, and one message.
EXPORTS: dict[str, tuple[str, str, str, Callable[[int, str, str], str]]] = {
    "WhatsApp.txt": ("tweets200", "", "", whatsapp),
    "mail.mbox": ("forum200", "", "", mbox),
    "Telegram.json": ("tweets200", '{"name": "chat", "id": 1, "messages": [', "]}", telegram),
}


def write_export(path: Path, megabytes: int) -> None:
    task, before, after, message = EXPORTS[path.name]
    corpus = load(task, "known")
    with path.open("wb") as stream:
        stream.write(before.encode())
        for number, row in enumerate(
            itertools.cycle(zip(corpus.authors, corpus.texts, strict=True))
        ):
            stream.write(message(number, *row).encode(errors="replace"))
            if stream.tell() >= megabytes * 10**6:
                break
        stream.write(after.encode())


def measure(path: Path, work: str) -> list[float]:
    """Rows, CPU seconds and peak megabytes, in a process of its own."""
    command = [sys.executable, "-c", PROGRAM.format(work), path]
    return list(map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()))


def main(sizes: list[int]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, size in itertools.product(EXPORTS, sizes):
            write_export(path := Path(scratch, name), size)
            count, *whole = measure(path, WHOLE)
            figures = (*whole, *measure(path, STREAMED)[1:])
            rows.append((path.stem, size, f"{count:,.0f}", *(f"{f:,.1f}" for f in figures)))
            path.unlink()
    header = ("", "MB", "messages", "read: CPU s", "peak MB", "streamed: CPU s", "peak MB")
    show("Reading an export whole, and as questioned text", header, rows)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [50, 500])
