"""Lays out the padded grid for a board or a room, after checking that it is not too large."""

from cutwater.kernels.topologies.grid import Grid
from cutwater.limits import MAX_CELLS, MAX_PADDED_CELLS, require_at_most


def padded_grid(rows: int, cols: int, row_reach: int, col_reach: int) -> Grid:
    require_at_most(max(rows * cols, rows, cols), MAX_CELLS, "cells")
    grid = Grid(rows, cols, row_reach, col_reach)
    require_at_most(grid.size, MAX_PADDED_CELLS, "cells once a border of one move is added")
    return grid
