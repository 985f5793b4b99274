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
    text = Text(data)
    with text.not_a_network():
        return read_map(text) if layout == "map" else read_obstacles(text)


def read_board(data: bytes, layout: str, piece: object) -> Board:
    # Imported here, as printing the value for a board without weights needs no NumPy.
    import numpy as np

    from cutwater.boards.board import Board
    from cutwater.formats import weights

    table: object
    if layout == "weights":
        text = Text(data)
        with text.not_a_network():
            table = weights.read_weights(text)
    elif layout == "csv":
        table = weights.read_csv(data)
    elif layout == "npy":
        table = weights.read_npy(data)
    else:
        rows, cols, free = read_free_cells(data, layout)
        table = np.frombuffer(free, bool).reshape(rows, cols)
    return Board(table, piece, base=1)
