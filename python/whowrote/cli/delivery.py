"""Getting alerts to their file or pipe before the watch counts them as delivered."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from whowrote.cli.destinations import Sink
from whowrote.data.files import OWNER_ONLY, create_private, descriptor_named
from whowrote.output.alerts import write_alerts
from whowrote.output.writers import Writer
from whowrote.results.alerts import Alert
from whowrote.watching import Watch

# These cannot be added to, so they are written at the end, with every alert that the state holds.
DOCUMENTS = ("json", "parquet")


class Delivery:
    def __init__(self, watch: Watch, writer: Writer | None, is_file: bool = False) -> None:
        self.watch, self.writer, self.is_file, self.count = watch, writer, is_file, 0

    def deliver(self, alerts: Sequence[Alert]) -> None:
        self.count += len(alerts)
        if alerts and self.writer:
            write_alerts(self.writer, alerts)
            if self.is_file:
                os.fsync(self.writer.stream.fileno())
            self.watch.acknowledge()


@contextmanager
def delivering(sink: Sink, watch: Watch, carries_on: bool) -> Iterator[Delivery]:
    path = sink.path
    if sink.format in DOCUMENTS:
        yield Delivery(watch, None)
        with sink.open(private=True) as writer:
            write_alerts(writer, watch.alerts)
    elif (
        path is None or descriptor_named(path) is not None or (path.exists() and not path.is_file())
    ):
        with sink.open() as writer:
            write_alerts(writer, [])
            yield Delivery(watch, writer)
    else:
        with _in_place(path, carries_on) as stream:
            writer = Writer(stream, sink.format, with_header=stream.tell() == 0)
            write_alerts(writer, [])
            yield Delivery(watch, writer, is_file=True)


@contextmanager
def _in_place(path: Path, carries_on: bool) -> Iterator[BinaryIO]:
    """A file that is renamed when complete would be lost with a feed that never ends."""
    create_private(path)
    with path.open("r+b" if carries_on else "w+b") as stream:
        if not carries_on and path.stat().st_mode & stat.S_IRWXO:
            path.chmod(OWNER_ONLY)
        if size := stream.seek(0, os.SEEK_END):
            stream.seek(size - 1)
            if stream.read(1) != b"\n":  # A kill cut the last alert short. It will come again.
                stream.write(b"\n")
        yield stream
