"""What an evaluation found."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.data.display import Displayed
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike, write_files


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    title: str
    rows: list[dict[str, Any]]
    note: str = ""  # How to read it.


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    ranks: NDArray[np.int64]  # Of each test text's writer.
    pooled_ranks: NDArray[np.int64]  # Of each writer, given all their test texts.
    metrics: dict[str, dict[str, float]]  # As in metrics["pooled"]["wta"].
    tables: dict[str, Table]
    # What the figures draw: curves[figure][line] is a pair of lists, x and y.
    curves: dict[str, dict[str, tuple[list[Any], list[float]]]]
    notes: list[str]
    answers: dict[str, bytes] = field(default_factory=dict)  # PAN's, by file name.

    def to_json(self) -> str:
        tables = {name: vars(table) for name, table in self.tables.items()}
        found = {"metrics": self.metrics, "tables": tables, "curves": self.curves}
        # Not-a-number is not JSON.
        plain = json.loads(json.dumps(found | {"notes": self.notes}), parse_constant=lambda _: None)
        return json.dumps(plain)

    def plot(self, folder: PathLike) -> list[Path]:
        """Write each figure as a PNG file. Needs Matplotlib."""
        from whowrote.report.plots import write_plots

        return write_plots(self.curves, Path(folder))

    def write_answers(self, folder: PathLike) -> list[Path]:
        """Write the files that PAN's own evaluator reads."""
        if not self.answers:
            raise WhowroteError("only a PAN collection has answers to write")
        return write_files(folder, self.answers)
