"""Boards drawn in characters, in a file or as strings."""

from __future__ import annotations

from cutwater.errors import InputError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

OBSTACLES = b"#Xx*"
MARKS = b".01" + OBSTACLES


def free_cells(rows: list[bytes], cols: int, error: Callable[[int, str], InputError]) -> bytes:
    """Read the rows of a map, and return a byte for each cell, which is 1 if the cell is free.

    ``error(index, cause)`` builds the exception for a bad row. A map may use only two marks, one
    for free cells and one for obstacles, because a third mark could stand for a piece.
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
