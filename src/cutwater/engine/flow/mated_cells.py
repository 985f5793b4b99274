"""A matching between the cells of a grid, in two bytes for each pair of cells.

Searches on a large board wait for memory, so the state is as small as it can be. If every move
leads from an even flat cell to an odd one, each colour has an array of its own with no gaps.
"""

from __future__ import annotations

from array import array

from cutwater.engine.flow.mated_state import MatedState
from cutwater.kernels.solvers.unit_push_relabel import MATCHED
from cutwater.kernels.support.buffers import zero_int32s
from cutwater.kernels.support.scans import marks_of
from cutwater.kernels.topologies.neighbours import LEFT, NONE, RIGHT, Stencil

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.problem import Cells, Problem
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.neighbours import Neighbours

_CELLS_AT_ONCE = 1 << 16


class MatedCells(MatedState):
    """A matching on a grid, with an array of bytes for each side.

    Item ``i`` of side ``s`` stands for the flat cell ``_starts[s] + _step * i``.
    """

    def __init__(self, problem: Problem, cells: Cells, first_cell: int) -> None:
        """If every offset is odd, the left side is the cells with the parity of ``first_cell``."""
        self._cells, both = cells, LEFT | RIGHT
        if alternate(cells.offsets):
            step, starts, bits = 2, (first_cell % 2, 1 - first_cell % 2), (both, both)
        else:
            step, starts, bits = 1, (0, 0), (LEFT, RIGHT)
        self._step, self._starts = step, starts
        graphs: list[Neighbours] = [
            Stencil(array("i", [(offset + gap) // step for offset in cells.offsets]), -gap)
            for gap in (starts[0] - starts[1], starts[1] - starts[0])
        ]
        sides = [marks_of(cells.side, bits[side], starts[side], step) for side in (0, 1)]
        super().__init__(problem, graphs, sides, zero_int32s(0))

    def mates(self) -> Buffer:
        import numpy as np

        mates = np.full(len(self._cells.side), NONE, np.int32)
        codes, offsets = np.asarray(self.sides[0]), np.asarray(self._cells.offsets)
        for first in range(0, len(codes), _CELLS_AT_ONCE):
            items = first + np.flatnonzero(codes[first : first + _CELLS_AT_ONCE] >= MATCHED)
            lefts = self._starts[0] + self._step * items
            rights = lefts + offsets[codes[items] - MATCHED]
            mates[lefts], mates[rights] = rights, lefts
        return mates

    def _by_node(self, lefts: Buffer, rights: Buffer) -> Buffer:
        import numpy as np

        marks = np.zeros(len(self._cells.side), np.uint8)
        for start, side in zip(self._starts, (lefts, rights), strict=True):
            own = marks[start :: self._step]
            own |= side[: len(own)]
        return marks


def alternate(offsets: Buffer) -> bool:
    """Whether every move leads from an even flat cell to an odd one."""
    return all(offset % 2 for offset in offsets)
