"""Boards drawn in characters, in a file or as strings."""

from __future__ import annotations

from cutwater.errors import InputError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

OBSTACLES = b"#Xx*"
MARKS = b".01" + OBSTACLES


def free_cells(rows: list[bytes], cols: int, error: Callable[[int, str], InputError]) -> bytes:
    """A byte for each cell, set if it is free. ``error`` words a fault in the row at an index.

    A map has one mark for a free cell and one for an obstacle: a third could be a piece.
    """
    cells = b"".join(rows)
    used = [mark for mark in OBSTACLES if mark in cells]
    pair = b"01" if cells[:1] in (b"0", b"1") else bytes([ord("."), *(used or b"#")[:1]])
    for index, row in enumerate(rows):
        if stray := row.translate(None, pair):
            raise error(index, stray_mark(stray))
        if len(row) != cols:
            raise error(index, f"this row has {len(row)} cells, but the board is {cols} wide")
    return cells.translate(bytes.maketrans(pair, b"\1\0"))


def stray_mark(marks: bytes) -> str:
    return (
        f"here is {shown(marks.decode(errors='replace')[:1])}, which could be an obstacle or a "
        "piece: a map is made of . and one of #, X or *, or else of 0 and 1"
    )
