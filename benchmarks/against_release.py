"""The Python interface beside another release's, in one run.

Give the Python of an environment that has the other release. Each side is a process that fits its
own models, and they take turns at every job, so that a noisy moment falls on both.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache

from benchmarks.common import load, show
from whowrote import Attributor

ROUNDS = 5


@cache
def model(task: str, part: str = "known") -> Attributor:
    known = load(task, part)
    return Attributor().fit(known.texts, known.authors)


@cache
def texts(kind: str) -> list[str]:
    if kind == "posts":
        return load("forum900", "questioned").texts + load("forum200", "strangers").texts
    return load("stream", "tweets").texts[::2]


def ranking(task: str, kind: str, threads: int, part: str = "known", most: int = 10**6):
    fitted, batch = model(task, part).set_params(threads=threads), texts(kind)[:most]
    return len(batch), lambda: fitted.rank(batch)


def one_at_a_time():
    fitted, batch = model("tweets200").set_params(threads=None), texts("tweets")[:3000]
    return len(batch), lambda: [fitted.rank([text]) for text in batch]


def one_pool():
    fitted, batch = model("tweets200").set_params(threads=2), texts("tweets")[:50_000]
    return len(batch), lambda: fitted.rank(batch, [0] * len(batch))


def fitting():
    known = load("tweets200", "known")
    return len(known), lambda: Attributor().fit(known.texts, known.authors)


JOBS: dict[str, Callable[[], tuple[int, Callable[[], object]]]] = {
    "tweets, one thread": lambda: ranking("tweets200", "tweets", 1),
    "tweets, two threads": lambda: ranking("tweets200", "tweets", 2),
    "posts, one thread": lambda: ranking("forum200", "posts", 1),
    "posts, two threads": lambda: ranking("forum200", "posts", 2),
    "one tweet a call": one_at_a_time,
    "one pooled query": one_pool,
    "fit on tweets200": fitting,
    "irc model": lambda: ranking("irc", "tweets", 2, "messages", 10_000),
}


def serve() -> None:
    """Answers each job's name with its rate, in texts a second."""
    for line in sys.stdin:
        count, work = JOBS[line.strip()]()
        start = time.perf_counter()
        work()
        print(count / (time.perf_counter() - start), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of the other release")
    parser.add_argument("only", nargs="*", help="jobs whose names hold one of these words")
    arguments = parser.parse_args()
    program = ["-c", "from benchmarks.against_release import serve; serve()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    sides = [subprocess.Popen([p, *program], **pipes) for p in (arguments.python, sys.executable)]

    def rate(side: subprocess.Popen, job: str) -> float:
        print(job, file=side.stdin, flush=True)
        return float(side.stdout.readline())

    rows = []
    for job in JOBS:
        if not arguments.only or any(word in job for word in arguments.only):
            rounds = [[rate(side, job) for side in sides] for _ in range(ROUNDS)]
            theirs, ours = map(max, zip(*rounds, strict=True))
            rows.append((job, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.2f}x"))
    for side in sides:
        side.communicate()
    show("Texts a second", ("", "the other release", "this one", "ratio"), rows)


if __name__ == "__main__":
    main()
