"""Reads a board that is given as a list of obstacles."""

from __future__ import annotations

import re

from cutwater.errors import InputError
from cutwater.formats.text import Text, fields_of, quoted
from cutwater.kernels.support.scanner import Scanner
from cutwater.limits import MAX_CELLS

FreeCells = tuple[int, int, bytes | bytearray]  # Rows, columns, and a byte for each cell.


def read_obstacles(text: Text) -> FreeCells:
    """Read ``n m`` or ``rows cols m``, and then the row and column of m obstacles.

    The header is ``rows cols m`` only if the first line has exactly three numbers.
    """
    fields = fields_of(text.first_line())
    after_first_line = text.position
    try:
        if len(fields) == 1 and _is_square_map(text, fields[0]):
            raise text.error(
                "a row of cells stands where the number of obstacles should be", after_first_line
            )
        board = _read_pairs(text, 3 if len(fields) == 3 else 2)
    except InputError as error:
        raise InputError(f"{error}{_hint(text, len(fields))}") from None
    # Below the name of a larger board, `n m` could be the first of a bare list of obstacles.
    for start, title in text.titles if len(fields) == 2 else ():
        size = re.search(rb"\b(\d{1,9}) ?x ?(\d{1,9})\b", title, re.I)
        if size and max(map(int, size.groups())) > board[0]:
            cause = f"{quoted(title)} could be a title or give a size"
            raise text.error(
                f"{cause}: the next line reads as `n m`, with n = {board[0]}. Delete this line if "
                "it is a title, and otherwise replace it with the size and the number of "
                "obstacles",
                start,
            )
    return board


def _read_pairs(text: Text, header_length: int) -> FreeCells:
    text.position, size = text.start, "the size of the board"
    sides = [text.count(text.field(size), size, least=1) for _ in range(header_length - 1)]
    rows, cols = sides[0], sides[-1]
    count = text.count(text.field("the number of obstacles"), "the number of obstacles")
    text.require_at_most(rows * cols, MAX_CELLS, "cells")
    if 4 * count > text.remaining():
        raise text.ends_early(f"all of the {count:,} obstacles that it declares")
    free = bytearray(b"\1") * (rows * cols)
    scanner = Scanner(text.data, text.position)
    read = scanner.read_obstacles(free, rows, cols, count)
    if read < 2 * count:
        raise _bad_coordinate(text, scanner.position, read, count, cols if read % 2 else rows)
    text.position = scanner.position
    text.require_end(f"the {count:,} obstacles declared")
    return rows, cols, free


def _bad_coordinate(text: Text, position: int, read: int, count: int, limit: int) -> InputError:
    found = text.field_at(position)
    if not found:
        return text.ends_early(f"obstacle {read // 2 + 1:,} of {count:,} is complete")
    cause = (
        f"the {'column' if read % 2 else 'row'} of obstacle {read // 2 + 1:,} is {quoted(found)}"
    )
    if not found.strip(b"0"):
        return text.error(f"{cause}, but counting starts at 1", position)
    return text.error(f"{cause}, but must be a whole number from 1 to {limit}", position)


def _is_square_map(text: Text, size: bytes) -> bool:
    """Whether the rest is a square map of 0 and 1, whose rows would pass for numbers."""
    if not size.isdigit() or len(size) > 5 or int(size) < 2:
        return False
    rows = rb"(?:\s*[01]{%d}(?!\S)){%d}\s*" % (int(size), int(size))
    return re.compile(rows).fullmatch(text.data, text.position) is not None


def _hint(text: Text, header_length: int) -> str:
    if re.search(rb"(?m)^[. \t]*[Ll][Ll. \t]*$", text.data):
        return " (for a room of lizards, use `cutwater lizards`)"
    if re.search(
        rb"(?m)^[.#X* \t]*[.#][.#X* \t]*$|^0[01]+$|^(?:[01] ){2,}[01]$", text.data[:100_000]
    ):
        return " (for a map of cells, use --format map)"
    if header_length == 3:
        return " (a first line of three numbers is read as rows, columns and obstacles)"
    return " (for a table of weights, use --format weights or csv)" if _is_table(text) else ""


def _is_table(text: Text) -> bool:
    lines = text.data[:100_000].split(b"\n")[1:4]
    return any(len(fields_of(line)) > 2 or b"." in line for line in lines)
