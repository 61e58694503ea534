"""Writing each batch of findings on a second thread, while the next is scored."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from whowrote.cli.destinations import Sink
from whowrote.data.batching import SIGNAL_CHECK_SECONDS
from whowrote.output.columns import Faults
from whowrote.output.rows import Finding

Write = Callable[[Finding, Sequence[Any], Faults], None]


class _Background:
    """One task at a time. Its failure is raised by the next wait."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._failure: BaseException | None = None

    def start(self, task: Callable[[], None]) -> None:
        def run() -> None:
            try:
                task()
            except BaseException as failure:
                self._failure = failure

        self.wait()
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def wait(self) -> None:
        while self._thread and self._thread.is_alive():
            self._thread.join(SIGNAL_CHECK_SECONDS)
        if self._failure:
            raise self._failure


@contextmanager
def findings(sink: Sink, nothing: Finding) -> Iterator[Write]:
    """`nothing` is a result with no rows, which gives an empty input its columns."""
    background = _Background()
    with sink.open() as writer, sink.progress("Judged", "queries") as job:

        def write(found: Finding, ids: Sequence[Any], faults: Faults) -> None:
            background.start(lambda: writer.write(found, ids, faults))
            job.done += len(ids)

        try:
            yield write
        except Exception:  # Not Ctrl-C: the reader of a pipe may never take the batch.
            background.wait()
            raise
        background.wait()
        if not job.done:
            writer.write(nothing, [])
