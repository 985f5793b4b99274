"""Picks the reader for a board."""

from __future__ import annotations

from cutwater.formats.boards import FreeCells, read_map, read_obstacles
from cutwater.formats.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.boards.board import Board


def default_layout(path: str) -> str:
    suffix = path.lower().removesuffix(".gz").rpartition(".")[2]
    return suffix if suffix in ("csv", "npy") and "." in path else "obstacles"


def read_free_cells(data: bytes, layout: str) -> FreeCells:
    return read_map(Text(data)) if layout == "map" else read_obstacles(Text(data))


def read_board(data: bytes, layout: str, piece: object) -> Board:
    # Imported here, as printing the value for a board without weights needs no NumPy.
    import numpy as np

    from cutwater.boards.board import Board
    from cutwater.formats import weights

    table: object
    if layout == "weights":
        table = weights.read_weights(Text(data))
    elif layout == "csv":
        table = weights.read_csv(data)
    elif layout == "npy":
        table = weights.read_npy(data)
    else:
        rows, cols, free = read_free_cells(data, layout)
        table = np.frombuffer(free, bool).reshape(rows, cols)
    return Board(table, piece, base=1)
