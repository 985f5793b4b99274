"""Converts between callers' two-dimensional arrays and the kernels' padded, flat ones."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from cutwater.errors import InputError
from cutwater.inputs.arrays import as_array
from cutwater.kernels.topologies.grid import Grid
from cutwater.limits import MAX_CELLS, require_at_most
from cutwater.results import Array


def read_table(given: object, what: str) -> Array:
    table = as_array(given, what)
    if table.shape == (0,):
        table = table.reshape(0, 0)
    if table.ndim != 2:
        raise InputError(f"{what} must have rows and columns, but its shape is {table.shape}")
    require_at_most(max(table.size, *table.shape), MAX_CELLS, "cells")
    return table


def text_rows(given: object) -> Sequence[str] | None:
    """The lines of a string, or a list of strings as it is. Returns None for anything else."""
    rows = given.strip().splitlines() if isinstance(given, str) else given
    is_text = isinstance(rows, list | tuple) and rows and all(isinstance(row, str) for row in rows)
    return cast("Sequence[str]", rows) if is_text else None


def unpadded(grid: Grid, padded: Array) -> Array:
    """A view of the board's own cells, by row and column."""
    step = padded.strides[0]
    return np.lib.stride_tricks.as_strided(
        padded[grid.origin :], (grid.rows, grid.cols), (grid.row_step * step, grid.col_step * step)
    )


def flat_cells(grid: Grid, cells: Array) -> Array:
    """Convert indices into the padded array to indices into the flattened board."""
    rows, cols = grid.row_and_col(cells)
    flat: Array = rows * grid.cols + cols
    return flat
