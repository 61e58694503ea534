from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

class Csr:
    def __init__(self, matrix: Any) -> None: ...

def vectors(
    texts: Texts,
    accounts: NDArray[np.int32],
    count: int,
    view_weights: Sequence[float],
    threads: int,
) -> dict[str, NDArray[Any]]: ...
def wording(
    texts: Texts, starts: NDArray[np.int64], fewest_users: int
) -> dict[str, NDArray[Any]]: ...
def copies(texts: Texts, accounts: NDArray[np.int32]) -> NDArray[np.int32]: ...
def without_shared_phrases(
    texts: Texts, starts: NDArray[np.int64], partners: Csr, threads: int
) -> dict[str, Any]: ...
def add_product(left: Csr, right: Csr, out: NDArray[np.float32], threads: int) -> None: ...
def pair_products(
    sparse: Csr, dense: NDArray[np.float32], signs: NDArray[np.float32], pairs: Csr, threads: int
) -> NDArray[np.float32]: ...
def candidates(
    by_account: Csr,
    by_feature: Csr,
    scales: NDArray[np.float32],
    gains: NDArray[np.float32],
    visits: int,
    count: int,
    threads: int,
) -> NDArray[np.int32]: ...
