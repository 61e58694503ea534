"""Check the stubs of `whowrote._core` against the built module.

stubtest compares what exists. It cannot read pybind11's signatures, so the names of the arguments
are compared here.
"""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from whowrote import _core

STUBS = Path(__file__).parents[1] / "python" / "whowrote" / "_core"
# What every pybind11 class has, and no stub should say.
EXPECTED = re.compile(r"metaclass differs|__init__ is inconsistent, stub does not have \*")
SIGNATURE = re.compile(r"^(?:\d+\. )?\w+\((.*)\) -> ", re.MULTILINE)
ARGUMENT = re.compile(r"(?:^|, )(\w+): ")


def stubtest_faults() -> list[str]:
    options = ["--concise", "--mypy-config-file", "pyproject.toml"]
    command = [sys.executable, "-m", "mypy.stubtest", *options, _core.__name__]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return [line for line in (done.stdout + done.stderr).splitlines() if not EXPECTED.search(line)]


def argument_faults(place: str, stub: ast.Module | ast.ClassDef, built: object) -> Iterator[str]:
    for node in stub.body:
        if not isinstance(node, ast.ClassDef | ast.FunctionDef) or not hasattr(built, node.name):
            continue
        name, member = f"{place}.{node.name}", getattr(built, node.name)
        if isinstance(node, ast.ClassDef):
            yield from argument_faults(name, node, member)
        elif signatures := SIGNATURE.findall(member.__doc__ or ""):
            bound = [[a for a in ARGUMENT.findall(found) if a != "self"] for found in signatures]
            declared = [a.arg for a in (*node.args.args, *node.args.kwonlyargs) if a.arg != "self"]
            if declared not in bound:
                yield f"{name}: the stub names {declared}, and the binding {bound[0]}"


def faults() -> Iterator[str]:
    yield from stubtest_faults()
    for path in sorted(STUBS.glob("*.pyi")):
        built = _core if path.stem == "__init__" else getattr(_core, path.stem, None)
        yield from argument_faults(path.stem, ast.parse(path.read_text("utf-8")), built)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
