"""Check that the C++ includes run down the layers, and that only bindings see Python."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Highest first. Folders of one layer do not include each other.
LAYERS = (
    {"bindings"},
    {"linking", "output", "reading", "style", "watching"},
    {"evidence"},
    {"models"},
    {"features"},
    {"text"},
    {"kernels"},
    {"support"},
)
DEPTHS = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}
OWN_INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.MULTILINE)
PYTHON_INCLUDE = re.compile(r"^\s*#\s*include <(pybind11/|Python\.h)", re.MULTILINE)


def faults(root: Path) -> Iterator[str]:
    includes = {}
    for path in sorted(root.rglob("*.[ch]pp")):
        name, source = path.relative_to(root).as_posix(), path.read_text("utf-8")
        folder = name.split("/")[0]
        if folder not in DEPTHS:
            yield f"{name}: its folder is in no layer"
            continue
        if folder != "bindings" and PYTHON_INCLUDE.search(source):
            yield f"{name}: only bindings/ may include Python's headers"
        includes[name] = OWN_INCLUDE.findall(source)
        for header in includes[name]:
            other = header.split("/")[0]
            if other != folder and DEPTHS.get(other, -1) <= DEPTHS[folder]:
                yield f"{name}: {header} is not in a lower layer"
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        yield f"headers include each other: {', '.join(error.args[1])}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).parents[1] / "cpp")) or None)
