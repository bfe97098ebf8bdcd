"""Rows that are exact copies of each other."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from helpers.algorithms.checks import Matrix


def twin_groups(*matrices: Matrix) -> list[np.ndarray]:
    """For each matrix, one number per row; equal rows, in any of them, get equal numbers."""
    numbers: dict[tuple[bytes, bytes], int] = {}
    groups = []
    for X in matrices:
        stored = sparse.csr_array(X, dtype=np.float64, copy=True)
        stored.sum_duplicates()
        stored.eliminate_zeros()
        columns, values = stored.indices.astype(np.int32), stored.data
        rows = (
            (columns[start:stop].tobytes(), values[start:stop].tobytes())
            for start, stop in pairwise(stored.indptr.tolist())
        )
        groups.append(np.array([numbers.setdefault(row, len(numbers)) for row in rows]))
    return groups


def accuracy_ceiling(X: Matrix, y: np.ndarray) -> float:
    """The best accuracy that any function of X can reach: each group's majority."""
    (groups,), labels = twin_groups(X), np.unique(y, return_inverse=True)[1]
    counts = sparse.coo_array((np.ones(len(y)), (groups, labels))).tocsr()
    return float(counts.max(axis=1).sum() / len(y))
