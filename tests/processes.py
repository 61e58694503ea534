"""The command line as a process of its own."""

import json
import signal
import subprocess
import sys

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


def start(*arguments, **options):
    def heed_ctrl_c():  # A background shell would have it ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-m", "whowrote", *map(str, arguments)]
    return subprocess.Popen(command, preexec_fn=heed_ctrl_c, **PIPES | options)


def rows_of(output):
    return [json.loads(line) for line in output.splitlines()]
