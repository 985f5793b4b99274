"""Reads a board that is drawn as a map."""

from __future__ import annotations

from cutwater.boards.maps import MARKS, OBSTACLES, free_cells, stray_mark
from cutwater.formats.obstacles import FreeCells
from cutwater.formats.text import BLANKS, Text, fields_of
from cutwater.limits import MAX_CELLS


def read_map(text: Text) -> FreeCells:
    """Read rows of marks, under an optional size line."""
    first = text.first_line(b"." + OBSTACLES)
    starts, lines = [text.start], [first.translate(None, BLANKS)]
    for line in text.lines():
        starts.append(text.start)
        lines.append(line.translate(None, BLANKS))
    text.start = starts[0]
    if _is_size_line(fields_of(first), lines):
        size = [text.count(field, "the size of the board", least=1) for field in fields_of(first)]
        rows, cols = size[0], size[-1]
        del starts[0], lines[0]
    else:
        rows, cols = len(lines), len(lines[0])
        _forbid_lost_rows(text, cols)
    text.require_at_most(rows * cols, MAX_CELLS, "cells")
    free = free_cells(lines, cols, lambda row, cause: text.error(cause, starts[row]))
    if len(lines) < rows:
        raise text.ends_early(f"row {len(lines) + 1} of {rows}")
    if len(lines) > rows:
        raise text.error(f"there are more than the {rows} rows declared", starts[rows])
    return rows, cols, free


def _forbid_lost_rows(text: Text, cols: int) -> None:
    """Refuse a skipped title as wide as the map: it could be a row with unknown marks."""
    for start, title in text.titles:
        marks = title.translate(None, BLANKS).decode()
        if len(marks) == cols and len(fields_of(title)) in (1, cols):
            raise text.error(stray_mark(title.translate(None, BLANKS + MARKS)), start)


def _is_size_line(fields: list[bytes], lines: list[bytes]) -> bool:
    """Whether the first line is a size. ``10 11`` could be a row too, so the next rows decide."""
    if len(fields) > 2 or not all(field.isdigit() and field[:1] != b"0" for field in fields):
        return False
    if lines[0].translate(None, b"01") or any(line[:1] in b"." + OBSTACLES for line in lines[1:2]):
        return True
    if len(fields) == 2 and len(lines[0]) > 2:
        return True
    if len(lines[0]) > 9 or len(lines) == 1:
        return False
    return len(lines[1]) == int(fields[-1]) and (len(lines[1]) > 1 or len(lines) == 2)
