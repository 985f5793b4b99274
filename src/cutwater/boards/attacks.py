"""The graph of which cells attack which, split into two sides, without storing an arc."""

from __future__ import annotations

from array import array

from cutwater.boards.moves import Move, striped_colouring
from cutwater.cells.padding import padded_grid
from cutwater.engine.flow.mated_cells import alternate
from cutwater.engine.flow.problem import Cells
from cutwater.engine.flow.puzzle_policy import match_cells
from cutwater.errors import InputError
from cutwater.kernels.topologies.neighbours import Stencil
from cutwater.limits import MAX_JUMPS, require_at_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.mated_state import MatedState
    from cutwater.kernels.support.buffers import Buffer


class Attacks:
    """The bipartite graph of attacks between the free cells of a board.

    ``free`` has a byte for each cell, row after row. Messages count rows and columns from ``base``.
    """

    def __init__(
        self, rows: int, cols: int, free: Buffer, moves: list[Move], base: int = 0
    ) -> None:
        moves = [(down, right) for down, right in moves if abs(down) < rows and abs(right) < cols]
        require_at_most(rows * cols * len(moves), MAX_JUMPS, "cells times moves")
        row_reach = max((down for down, _ in moves), default=0)
        col_reach = max((right for _, right in moves), default=0)
        # One more cell of padding changes the parity of a line's length.
        for spare in (0, 1):
            grid = self.grid = padded_grid(rows, cols, row_reach + spare, col_reach + spare)
            # In ascending order, a greedy sweep first takes the cells that it is about to pass.
            offsets = sorted(down * grid.row_step + right * grid.col_step for down, right in moves)
            if alternate(offsets):
                break
        self.cells = Cells(array("i", offsets), grid.spread_flags(free))
        colours = striped_colouring(moves, rows, cols)
        if colours is None:
            self._colour_by_search(base)
        else:
            grid.paint(self.cells.side, *colours)

    def match(self) -> MatedState:
        """Pair up as many attacking cells as can be. Each pair holds one piece at most."""
        return match_cells(self.cells, self.grid.origin)

    def _colour_by_search(self, base: int) -> None:
        from cutwater.kernels.searches.colouring import two_colour

        odd_cycle = two_colour(Stencil(self.cells.offsets), self.cells.side)
        cycle = [self.grid.row_and_col(cell) for cell in odd_cycle]
        if cycle:
            cells = [f"({row + base}, {col + base})" for row, col in [*cycle, cycle[0]]]
            shown = [*cells[:20], "...", *cells[-20:]] if len(cells) > 42 else cells
            raise InputError(
                f"these moves make a cycle of {len(cycle)} attacks on this board, and with an odd "
                f"cycle a flow cannot find the best placement: {' -> '.join(shown)}"
            )
