"""A room of pillars, and the greatest flow of lizards out of it, without storing an arc."""

from __future__ import annotations

from functools import lru_cache

from cutwater.cells.padding import padded_grid
from cutwater.engine.flow.problem import Jumps, Problem
from cutwater.engine.flow.puzzle_policy import solve_room
from cutwater.limits import MAX_CELLS, MAX_JUMPS, require_at_most
from cutwater.rooms.jumps import count_jumps, flat_jumps, half_widths, rim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.pillar_state import PillarState
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.grid import Grid


class Room:
    """A validated room. Its buffers have an item for each cell, row after row, and never change.

    ``heights`` are unsigned, of 8 or 64 bits. ``lizards`` and ``exits`` are bytes. If ``exits`` is
    None, lizards leave from the rim. ``jump`` is a ratio of integers.
    """

    def __init__(
        self,
        shape: tuple[int, int],
        heights: Buffer,
        lizards: Buffer,
        jump: tuple[int, int],
        metric: str,
        exits: Buffer | None = None,
    ) -> None:
        self.shape, self.heights, self.lizards = shape, heights, lizards
        self.jump, self.metric, self.given_exits = jump, metric, exits

    def exits(self) -> Buffer:
        if self.given_exits is not None:
            return self.given_exits
        return rim(*self.shape, self.jump[0] // self.jump[1])

    def solve(self) -> PillarState:
        by_rim = self.given_exits is None
        grid, widths = plan(self.shape, self.jump, self.metric, by_rim)
        offsets, runs = flat_jumps(widths, grid.row_step, grid.col_step)
        depth = self.jump[0] // self.jump[1] if by_rim and widths else 0
        jumps = Jumps(grid, offsets, runs, grid.spread_flags(self.exits()), depth)
        # A pillar taller than the number of lizards never wears out.
        heights = grid.spread_counts(self.heights, MAX_CELLS + 1)
        return solve_room(Problem(jumps, heights, grid.spread_flags(self.lizards)), jumps)


@lru_cache(maxsize=16)
def plan(
    shape: tuple[int, int], jump: tuple[int, int], metric: str, by_rim: bool
) -> tuple[Grid, tuple[int, ...]]:
    """Return the padded grid and the jumps' ``half_widths``. Refuses a room that is too large."""
    rows, cols = shape
    depth = jump[0] // jump[1] if by_rim else 0
    inside = max(rows - 2 * depth, 0) * max(cols - 2 * depth, 0)
    if inside == 0:
        return padded_grid(rows, cols, 0, 0), ()
    row_reach, col_reach = (min(jump[0] // jump[1], length - 1) for length in shape)
    grid = padded_grid(rows, cols, row_reach, col_reach)
    # Any metric reaches a quarter of its box. Test that before listing a huge jump's rows.
    require_at_most(inside * row_reach * max(col_reach, 1), MAX_JUMPS, "cells times jumps in range")
    widths = half_widths(jump, metric, rows, cols)
    # Only lizards that cannot leave at once try every jump. The search takes 32 at a time.
    work = max(inside, rows * cols // 32) * count_jumps(widths)
    require_at_most(work, MAX_JUMPS, "cells times jumps in range")
    return grid, widths
