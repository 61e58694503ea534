"""Writers' style vectors laid out on a plane and in a tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage


class Arrangement(NamedTuple):
    points: NDArray[np.float64]  # On the first two principal components.
    explained: tuple[float, float]  # The share of the variance along each.
    linkage: NDArray[np.float64]  # Ward's, as SciPy gives it.


def arrange(vectors: NDArray[np.float32]) -> Arrangement:
    """For two or more."""
    centred = vectors - vectors.mean(axis=0, dtype=np.float64)
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    points = centred @ axes[:2].T
    # An axis has no direction of its own, so the farthest point is put on the positive side.
    points *= np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])
    first, second = (spreads[:2] ** 2 / max(np.sum(spreads**2), 1e-12)).tolist()
    return Arrangement(points, (first, second), linkage(centred, "ward"))
