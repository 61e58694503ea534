"""The command line. Each verb is a file, imported when it is used."""

import gc
import logging
import os
import sys
from collections.abc import Sequence

import whowrote
from whowrote.data.errors import WhowroteError
from whowrote.output.terminal import note

VERBS = {
    "demo": "Rank suspects in a small invented example.",
    "rank": "Rank the known authors as the writer of each questioned text.",
    "fit": "Learn the known authors and save the model.",
    "verify": "Weigh the evidence that one author wrote the questioned text.",
    "link": "Find accounts that may share a writer.",
    "evaluate": "Measure a method on a corpus, and rerun the papers' experiments.",
    "features": "Count stylometric features in each text.",
}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _run(arguments: Sequence[str] | None) -> None:
    from cyclopts import App, CycloptsError, Parameter

    app = App(
        name="whowrote",
        help=whowrote.__doc__,
        help_format="plaintext",
        version=whowrote.__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_none",
        suppress_keyboard_interrupt=False,
    )
    for order, (verb, summary) in enumerate(VERBS.items()):
        app.command(f"whowrote.cli.{verb}:{verb}", name=verb, help=summary, sort_key=order)
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise WhowroteError(" ".join(str(error).split())) from None


def main(arguments: Sequence[str] | None = None) -> int:
    # Parsed rows are many, short-lived and free of cycles.
    gc.set_threshold(100_000)
    logging.getLogger("whowrote").handlers = [_Notes()]
    try:
        _run(arguments)
        sys.stdout.flush()
    except WhowroteError as error:
        note(f"whowrote: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        # Without waiting for a thread that may be blocked on a pipe.
        os._exit(INTERRUPTED)
    except MemoryError:
        note("whowrote: out of memory; use less known text, or fewer authors")
        return BAD_INPUT
    except OSError as error:
        # Python flushes stdout again as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        note(f"whowrote: {error.filename or 'cannot write'}: {error.strerror}")
        return BAD_INPUT
    return 0
