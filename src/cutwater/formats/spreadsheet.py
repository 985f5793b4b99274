"""Rewrites CSV, as spreadsheets of any locale save it, as plain rows of numbers."""

import csv
import io
import re

from cutwater.errors import InputError
from cutwater.formats.text import decode

Row = tuple[int, list[str]]  # The line, and its cells.

_NUMBER = re.compile(r"[+-]?(?:[.,]?\d[\d.,' ]*(?:e[+-]?\d+)?|\d+/\d+|inf|infinity)", re.I)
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
        raise InputError(f"line {reader.line_num}: {error}") from None
    rows = [row for row in rows if any(row[1])]
    first = next((i for i, row in enumerate(rows) if any(map(_NUMBER.fullmatch, row[1]))), None)
    if first is None:
        raise InputError(f"line 1: the input {'holds no numbers' if rows else 'is empty'}")
    # Headings are words. A row of marks such as #N/A is a row of the table gone wrong.
    rows = rows[next((i for i, row in enumerate(rows[:first]) if _is_broken(row[1])), first) :]
    left = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    for _, cells in rows:
        while not cells[-1]:
            cells.pop()
        del cells[:left]
    for line, cells in rows:
        if len(cells) != len(rows[0][1]):
            raise InputError(
                f"line {line}: this row has {len(cells)} cells, but the first has {len(rows[0][1])}"
            )
        if not all(cells):
            raise InputError(
                f"line {line}: column {left + cells.index('') + 1} is empty; write 0 for an "
                "obstacle, and save the table without row labels"
            )
    return rows


def _is_broken(cells: list[str]) -> bool:
    return all(
        re.fullmatch(r"#[A-Z/0]+[!?]?|(?i:nan|n/?a|null)|-|[$€£¥(]?-?\d[\d.,]*[%)]?|", cell)
        for cell in cells
    )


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
        raise InputError(
            f"line {line}: {cell!r:.40} is not a number, or is written unlike the others"
        )
    by_comma = bool(not_point)
    if not not_point and not not_comma:
        # Only such as 1,234 or 1.234 are left, and semicolons go with decimal commas.
        by_comma, unexpected = (True, ".") if delimiter == ";" else (False, ",")
        doubts = [(line, cell) for cell, line in cells.items() if unexpected in cell]
        if len(rows[0][1]) == 1:
            doubts += [(line, cell) for cell, line in cells.items() if " " in cell]
        if doubts:
            line, cell = min(doubts)
            raise InputError(
                f"line {line}: {cell!r:.40} can be read in two ways; save the table with a "
                "decimal point and no thousands separator"
            )
    return str.maketrans(",", ".", ".' ") if by_comma else str.maketrans("", "", ",' ")
