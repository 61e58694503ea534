from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

class Csr:
    def __init__(self, matrix: Any, /) -> None: ...

def vectors(
    texts: Texts, accounts: NDArray[np.int32], count: int, threads: int, /
) -> dict[str, NDArray[Any]]: ...
def copies(texts: Texts, accounts: NDArray[np.int32], /) -> NDArray[np.int32]: ...
def add_product(left: Csr, right: Csr, out: NDArray[np.float32], threads: int, /) -> None: ...
