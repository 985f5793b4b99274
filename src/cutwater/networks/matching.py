"""Maximum matching in a bipartite graph."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cutwater.kernels import matching
from cutwater.kernels.layouts import LEFT, NONE, RIGHT, Adjacency, group
from cutwater.networks.matrices import read_entries
from cutwater.proofs.selection import check_matching
from cutwater.results import Array, Result, frozen, lazy


def max_matching(biadjacency: object) -> Matching:
    """The most pairs of a row and a column, each joined by an edge, that share neither.

    Edges are the nonzeros of a dense matrix, or the stored entries of a SciPy sparse one.

    >>> best = max_matching([[1, 1], [1, 0]])
    >>> best.size, best.pairs.tolist()
    (2, [[0, 1], [1, 0]])
    """
    (lefts, rights), rows, cols, _ = read_entries(biadjacency, "biadjacency")
    side = np.repeat(np.array([LEFT, RIGHT], np.uint8), [lefts, rights])
    ends = np.concatenate((rows, cols + np.int32(lefts), rows))
    graph = group(lefts + rights, ends[: 2 * len(rows)], ends[len(rows) :])
    solver = matching.Matching(side)
    return Matching(solver.solve(graph), lefts, rows, cols, (solver, graph))


@dataclass(frozen=True, eq=False, repr=False)
class Matching(Result):
    """A maximum matching, and the minimum vertex cover that proves it."""

    size: int
    _lefts: int
    _rows: Array
    _cols: Array
    _solver: tuple[matching.Matching, Adjacency]
    _pickled = ("_pairs", "_cover")

    @lazy
    def pairs(self) -> Array:
        """One (row, column) for each pair, in order of rows."""
        return frozen(self._pairs)

    @lazy
    def left_cover(self) -> Array:
        """True for each row in the cover."""
        return frozen(self._cover[: self._lefts])

    @lazy
    def right_cover(self) -> Array:
        """True for each column in the cover."""
        return frozen(self._cover[self._lefts :])

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the pairs are legal and the cover is as small."""
        check_matching(
            self._rows, self._cols, self.size, self.pairs, self.left_cover, self.right_cover
        )

    def __repr__(self) -> str:
        return f"<Matching of {self.size} pairs>"

    @lazy
    def _pairs(self) -> Array:
        mate = np.asarray(self._solver[0].mate)[: self._lefts]
        rows = np.flatnonzero(mate != NONE)
        return np.column_stack((rows, mate[rows] - self._lefts))

    @lazy
    def _cover(self) -> Array:
        solver, graph = self._solver
        return np.frombuffer(solver.cover(graph), bool)
