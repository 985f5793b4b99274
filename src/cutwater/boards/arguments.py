"""Reads the board that a caller passes."""

import numpy as np

from cutwater.boards.maps import free_cells
from cutwater.cells.tables import read_table, text_rows
from cutwater.errors import InputError
from cutwater.limits import MAX_CELLS, require_at_most
from cutwater.results import Array


def read_board_table(given: object) -> Array:
    """Read a board as a table. A map in text becomes a table with True for each free cell."""
    if isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind == "U":
        given = given.tolist()
    if (rows := text_rows(given)) is None:
        # A string with no rows is an empty board.
        table = read_table([] if isinstance(given, str) else given, "the board")
        if table.dtype.kind != "U":
            return table
        rows = ["".join(row) for row in table.tolist()]
    require_at_most(len(rows) * len(rows[0]) if rows else 0, MAX_CELLS, "cells")
    marks = ["".join(row.split()).encode(errors="replace") for row in rows]
    if marks and marks[0][:1].isdigit():
        raise InputError(
            "digits in text could be a map, where 1 is blocked, or weights, where 0 is blocked: "
            "pass numbers or booleans, or draw the board with . and #"
        )
    cols = len(marks[0]) if marks else 0
    free = free_cells(
        marks, cols, lambda row, cause: InputError(f"row {row} of the board: {cause}")
    )
    return np.frombuffer(free, bool).reshape(len(marks), cols)
