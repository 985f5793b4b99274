"""Rewrites CSV, as spreadsheets of any locale save it, as plain rows of numbers."""

import csv
import io
import re
from itertools import dropwhile

from cutwater.errors import shown
from cutwater.formats.text import decode, line_error

Row = tuple[int, list[str]]  # The line, and its cells.

_NUMBER = re.compile(r"[+-]?(?:[.,]?\d[\d.,' ]*(?:e[+-]?\d+)?|\d+/\d+|inf|infinity)", re.I)
_MISSING = re.compile("nan|n/?a|null|none|inf|infinity|true|false", re.I)
_NOTATION = r"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:e[+-]?\d+)?"
_DECIMAL_POINT = re.compile(_NOTATION.format(group=",", point=".") + r"|[^.,' ]+", re.I)
_DECIMAL_COMMA = re.compile(_NOTATION.format(group=".", point=",") + r"|[^.,' ]+", re.I)


def plain_rows(data: bytes) -> tuple[str, int, int]:
    """The table's numbers, each row on the line where it stood, and its rows and columns."""
    text = decode(data)
    delimiter = _delimiter(text)
    rows = _table(text, delimiter)
    to_plain = _notation(rows, delimiter)
    lines = [""] * rows[-1][0]
    for line, cells in rows:
        lines[line - 1] = "\t".join(cells).translate(to_plain)
    return "\n".join(lines), len(rows), len(rows[0][1])


def _delimiter(text: str) -> str:
    """The last row shows it: a title may hold any punctuation."""
    last = re.sub(r'"[^"]*"', "", text.rstrip().rpartition("\n")[2])
    return next((mark for mark in "\t;|," if mark in last), ",")


def _table(text: str, delimiter: str) -> list[Row]:
    """The rows below any title and headings, without the empty rows and columns around them."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    except csv.Error as error:
        raise line_error(reader.line_num, f"{error}") from None
    gaps = [line for line, cells in rows if len(cells) > 1 and not any(cells)]
    rows = [row for row in rows if any(row[1])]
    if not any(_NUMBER.fullmatch(cell) for _, cells in rows for cell in cells):
        raise line_error(
            1, "the input holds no numbers" if rows else "the input is empty", text[:80]
        )
    width = sum(map(bool, rows[-1][1]))
    below = list(dropwhile(lambda row: _is_heading([cell for cell in row[1] if cell], width), rows))
    rows = below or rows[-1:]
    for line in gaps:
        if rows[0][0] < line < rows[-1][0]:
            raise line_error(line, "this row is empty: delete it, or write 0 for each obstacle")
    left = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    for _, cells in rows:
        while not cells[-1]:
            cells.pop()
        del cells[:left]
    for line, cells in rows:
        if len(cells) != len(rows[0][1]):
            raise line_error(
                line, f"this row has {len(cells)} cells, but the first has {len(rows[0][1])}"
            )
        if not all(cells):
            raise line_error(
                line,
                f"column {left + cells.index('') + 1} is empty; write 0 for an "
                "obstacle, and save the table without row labels",
            )
    return rows


def _is_heading(cells: list[str], width: int) -> bool:
    """Titles and headings are words. A row such as `x,x` or `5 kg,#N/A` is data gone wrong."""
    words = [cell for cell in cells if cell[0].isalpha() and not _MISSING.fullmatch(cell)]
    if len(cells) != width:
        return bool(words) or any(re.search(r"[^\W\d_]{2}|\ufffd{2}", cell) for cell in cells[:1])
    if width == 1:
        return bool(words) or cells[0].startswith("\ufffd")
    numbers = any(map(_NUMBER.fullmatch, cells))
    return bool(words or cells[0].startswith("\ufffd")) and not numbers and len(set(cells)) > 1


def _notation(rows: list[Row], delimiter: str) -> dict[int, int | None]:
    """How to turn the file's numbers into plain ones. One notation must fit them all."""
    cells = {cell: line for line, row in reversed(rows) for cell in row}
    misfits = []
    for notation in (_DECIMAL_POINT, _DECIMAL_COMMA):
        misfits.append(
            [(line, cell) for cell, line in cells.items() if not notation.fullmatch(cell)]
        )
    not_point, not_comma = misfits
    if not_point and not_comma:
        line, cell = max(min(not_point), min(not_comma))
        raise line_error(line, f"{shown(cell)} is not a number, or is written unlike the others")
    by_comma = bool(not_point)
    if not not_point and not not_comma:
        # Only such as 1,234 or 1.234 are left, and semicolons go with decimal commas.
        by_comma, unexpected = (True, ".") if delimiter == ";" else (False, ",")
        doubts = [(line, cell) for cell, line in cells.items() if unexpected in cell]
        if len(rows[0][1]) == 1:
            doubts += [(line, cell) for cell, line in cells.items() if " " in cell]
        if doubts:
            line, cell = min(doubts)
            raise line_error(
                line,
                f"{shown(cell)} can be read in two ways; save the table with a "
                "decimal point and no thousands separator",
            )
    return str.maketrans(",", ".", ".' ") if by_comma else str.maketrans("", "", ",' ")
