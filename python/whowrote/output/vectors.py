"""Style vectors as rows, or as one NumPy array."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from whowrote._core.style import WIDTH
from whowrote.output.columns import Column, Faults, Rows
from whowrote.output.writers import Writer


class VectorWriter:
    def __init__(self, stream: BinaryIO, kind: str) -> None:
        self.stream, self.count = stream, 0
        self.rows = None if kind == "npy" else Writer(stream, kind)
        # An array opens with its length, which a pipe cannot go back to fill in.
        self.start = stream.tell() if kind == "npy" and stream.seekable() else None
        self.held: list[NDArray[np.float32]] = []
        if self.start is not None:
            self._write_header()

    def write(self, ids: Sequence[Any], vectors: NDArray[np.float32], faults: Faults) -> None:
        self.count += len(vectors)
        if self.rows:
            self.rows.write(
                Rows([Column("id", ids), Column("vector", vectors, decimals=5)], faults)
            )
        elif self.start is None:
            self.held.append(vectors)
        else:
            self.stream.write(vectors.data)

    def close(self) -> None:
        if self.rows:
            if not self.count:
                self.write([], np.zeros((0, WIDTH), np.float32), {})
            return self.rows.close()
        if self.start is not None:
            self.stream.seek(self.start)
        self._write_header()
        self.stream.writelines(vectors.data for vectors in self.held)

    def _write_header(self) -> None:
        """NumPy pads it, so that its size is the same for any number of rows."""
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False}
        npy.write_array_header_1_0(self.stream, header | {"shape": (self.count, WIDTH)})
