"""Where the findings of `rank` and `verify` go."""

from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whowrote.attributor import Attributor
from whowrote.cli import options
from whowrote.data.batching import SIGNAL_CHECK_SECONDS
from whowrote.output.findings import Faults, FindingWriter
from whowrote.ranking import Ranking
from whowrote.results.verification import Verification

Write = Callable[[Ranking | Verification, list[Any], Faults], None]


@contextmanager
def findings(
    model: Attributor, questioned: str | None, chosen: str | None, output: Path | None
) -> Iterator[Write]:
    """Each batch is written on a second thread while the next is scored."""
    with options.results(output) as stream:
        default = "jsonl" if questioned == "-" and not stream.isatty() else "table"
        writer = FindingWriter(stream, options.row_format(chosen, output, default), model.classes_)
        background, under_way = futures.ThreadPoolExecutor(1), list[futures.Future[None]]()

        def wait() -> None:
            while under_way:
                if futures.wait(under_way, SIGNAL_CHECK_SECONDS).done:
                    under_way.pop().result()

        def write(found: Ranking | Verification, ids: list[Any], faults: Faults) -> None:
            wait()
            under_way.append(background.submit(writer.write, found, ids, faults))

        try:
            yield write
        except KeyboardInterrupt:
            under_way.clear()  # The reader of a pipe may never take it.
            raise
        finally:
            background.shutdown(wait=False)
            wait()
