"""Batches of whatever has arrived: large when input is plentiful, small when it trickles."""

import threading
from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
# Ctrl-C may land on another thread, and then does not end a wait.
SIGNAL_CHECK_SECONDS = 0.1


def batches(items: Iterable[T], most: int) -> Iterator[list[T]]:
    """Never waits for a batch to fill. Only a source of unknown length is read on a thread."""
    if isinstance(items, Sized):
        iterator = iter(items)
        return iter(lambda: list(islice(iterator, most)), [])
    return _as_they_come(iter(items), most)


def _as_they_come(items: Iterator[T], most: int) -> Iterator[list[T]]:
    arrived: list[T] = []
    failures: list[BaseException] = []
    news, room, ended, abandoned = (threading.Event() for _ in range(4))

    def read() -> None:
        try:
            for item in items:
                arrived.append(item)
                if not news.is_set():
                    news.set()
                while len(arrived) >= most and not abandoned.is_set():
                    room.wait()
                    room.clear()
                if abandoned.is_set():
                    return
        except BaseException as failure:
            failures.append(failure)
        finally:
            ended.set()
            news.set()

    threading.Thread(target=read, daemon=True).start()
    try:
        while not ended.is_set() or arrived:
            if not arrived:
                news.wait(SIGNAL_CHECK_SECONDS)
            news.clear()
            batch = arrived[:most]
            del arrived[: len(batch)]
            room.set()
            if batch:
                yield batch
    finally:
        abandoned.set()
        room.set()
    if failures:
        raise failures[0]
