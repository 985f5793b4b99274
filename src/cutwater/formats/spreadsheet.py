"""Finds the table in a CSV file, below its titles and headings, and reads its numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from statistics import median_high
from typing import NamedTuple

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.cells import Cells, Grid, read_grid
from cutwater.formats.numerals import amounts_of
from cutwater.formats.text import Text, line_error, normalised
from cutwater.kernels.support.scanner import Scanner
from cutwater.results import Array

# A number, perhaps with a currency or a unit: 5, -1.5, $5, 5%, 5 kg.
_NUMERIC = re.compile(r"[\W\d]*\d[\W\d]*(?:e[+-]?\d+|\w{1,3})?|[+-]?inf(?:inity)?", re.I)
# What people write in a cell that has no number.
_PLACEHOLDER = re.compile(r"nan|#?n/?a|null|none|true|false|x|[^\w\ufffd]+|#\S+[!?]", re.I)
_NOTATION = r"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|\d*)(?:[{point}]\d*)?(?:e[+-]?\d+)?"
_DECIMAL_POINT = re.compile(_NOTATION.format(group=",", point=".") + r"|[^.,'\s;]+", re.I)
_DECIMAL_COMMA = re.compile(_NOTATION.format(group=".", point=",") + r"|[^.,'\s;]+", re.I)
_SPACED_THOUSANDS = re.compile(r"(?:\s*[1-9]\d{0,2}(?: \d{3})+$)+\s*", re.M)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    """The table in a CSV file, without the empty columns on either side.

    ``above`` holds the rows before the data: titles and headings.
    """

    above: list[Row]
    columns: list[Cells]
    lines: Array  # The line number of each row of data.
    gaps: list[int]  # The line numbers of empty rows within the data.
    delimiter: str

    def first_row(self) -> Row:
        return Row(self.lines[0], [column[0] for column in self.columns])

    def without_first_row(self) -> Sheet:
        if len(self.lines) == 1:
            raise line_error(self.lines[0], "there are no rows below the headings")
        return self._replace(
            above=[*self.above, self.first_row()],
            columns=[column[1:] for column in self.columns],
            lines=self.lines[1:],
        )


def read_sheet(text: str, are_headings: Callable[[list[str]], bool] = lambda _: False) -> Sheet:
    """Find the table in CSV text. If ``are_headings`` accepts a row, all below it is data."""
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +| +$", "", text)
    whole = read_grid(text, delimiter)
    filled = whole.filled_lengths()
    rows, lines = whole.rows(filled > 0), np.flatnonzero(filled) + 1
    if not len(lines):
        raise line_error(1, "the input is empty")
    top = _first_data_row(rows, are_headings)
    if top is None:
        cause = (
            f"the input holds no numbers in cells separated by {delimiter!r}. That separator was "
            "taken from this row, the last one: check that the row belongs to the table"
        )
        raise line_error(lines[-1], cause, text[:80])
    above = [Row(int(lines[index]), rows.row(index)) for index in range(top)]
    lines = lines[top:]
    columns = _columns(rows.rows(slice(top, None)), filled[lines - 1], lines)
    used = [place for place, column in enumerate(columns) if column.numbers.any()] or [0]
    if above and all(above[-1].cells[used[0] + 1 : len(columns)]):
        used.append(max(min(len(above[-1].cells), len(columns)) - 1, used[-1]))  # It has a heading.
    gaps = np.flatnonzero((filled == 0) & (whole.lengths > 1)) + 1
    if delimiter == " ":  # The last heading may have several words.
        last = used[-1]
        above = [
            Row(line, [*cells[:last], " ".join(cells[last:])] if len(cells) > last else cells)
            for line, cells in above
        ]
    return Sheet(
        [Row(line, cells[used[0] : used[-1] + 1]) for line, cells in above],
        columns[used[0] : used[-1] + 1],
        lines,
        gaps[(gaps > lines[0]) & (gaps < lines[-1])].tolist(),
        delimiter,
    )


def _delimiter(text: str) -> str:
    """Guess the separator from the last row, as a title may hold any punctuation."""
    last = re.sub(r'"[^"]*"', "q", text.rstrip().rpartition("\n")[2])
    delimiter = next((mark for mark in "\t;|, " if mark in last), ",")
    if delimiter == " " and _SPACED_THOUSANDS.fullmatch(text):
        raise line_error(
            1,
            f"{shown(last)} can be read in two ways, as one number or as several: "
            "separate cells by commas, and leave out thousands separators",
        )
    return delimiter


def _first_data_row(rows: Grid, are_headings: Callable[[list[str]], bool]) -> int | None:
    """The index of the first row of data, or None.

    Titles come before headings, so a row with gaps that follows the headings is data.
    """
    count = len(rows.lengths)
    width = median_high(rows.lengths[-3:]) if count > 3 else rows.lengths[-1]
    follows_headings = False
    for index, cells in enumerate(map(rows.row, range(count))):
        if are_headings(cells) and index + 1 < count:
            return index + 1
        if _could_be_data(cells, width) or (follows_headings and not all(cells[1:])):
            return index
        follows_headings = len(cells) == width > 2 and all(cells[1:])
    return None


def _could_be_data(cells: list[str], width: int) -> bool:
    """Whether a row could be data, rather than a title or headings.

    A row with a number counts as data, unless it starts with a word, is mostly words, and differs
    in width from the table.
    """
    filled = [cell for cell in map(str.strip, cells) if cell]
    numbers = sum(_NUMERIC.fullmatch(cell) is not None for cell in filled)
    words = sum(map(is_word, filled))
    if numbers:
        return len(cells) == width or words <= numbers or not is_word(filled[0])
    return 2 * words < len(filled) + (words == 0) or (
        len(filled) == width and len(set(filled)) < width
    )


def is_word(cell: str) -> bool:
    return bool(cell) and not _NUMERIC.fullmatch(cell) and not _PLACEHOLDER.fullmatch(cell)


def _columns(rows: Grid, filled: Array, lines: Array) -> list[Cells]:
    """Split rows into columns. ``filled`` is each row's length without its last empty cells."""
    width = rows.lengths[0]
    if (rows.lengths != width).any():  # Some end in empty cells, or they do not fit together.
        width = filled[0]
        if (faults := (rows.lengths < width) | (filled > width)).any():
            row = np.argmax(faults)
            cause = (
                f"this row has {rows.lengths[row]} cells, but the first has {width}: give every "
                "row the same number of cells"
            )
            raise line_error(lines[row], cause)
    return [rows.cells[rows.starts + place] for place in range(width)]


def read_numbers(cells: list[str], delimiter: str, line_of: Callable[[int], int]) -> Amounts:
    """Parse cells as numbers, with a decimal point or a decimal comma. No cell may be empty."""

    def error(index: int, cause: str) -> InputError:
        return line_error(line_of(index), cause)

    written = "\t".join(cells)
    if not re.fullmatch(r"[\d\t-]*" if delimiter == ";" else r"[\d\t.eE+-]*", written, re.A):
        cells = list(map(normalised, cells))
        written = "\t".join(cells).translate(_notation(cells, delimiter, error))
    text = Text(written)
    values, places = np.empty(len(cells), np.int64), np.empty(len(cells), np.uint8)
    if Scanner(text.data, 0).read_row(values, places, 0) != len(cells):
        index = next(i for i, cell in enumerate(cells) if "\t" in cell or not cell.strip(",.' "))
        raise error(index, f"{shown(cells[index])} is not a number")
    return amounts_of(values, places, text, error)


def _notation(
    cells: list[str], delimiter: str, error: Callable[[int, str], InputError]
) -> dict[int, int | None]:
    """A ``str.translate`` table that drops thousands separators and makes the decimal mark ".".

    All the cells must use the same notation.
    """
    first_at = dict(zip(reversed(cells), range(len(cells) - 1, -1, -1), strict=True))
    not_point, not_comma = (
        [index for cell, index in first_at.items() if not notation.fullmatch(cell)]
        for notation in (_DECIMAL_POINT, _DECIMAL_COMMA)
    )
    if not_point and not_comma:
        index = max(min(not_point), min(not_comma))
        raise error(
            index,
            f"{shown(cells[index])} is not a number, or is written unlike the others: use one "
            "decimal mark and one thousands separator throughout",
        )
    by_comma = bool(not_point)
    if not not_point and not not_comma:
        # Both notations fit, as with 1,234 or 1.234. Semicolons suggest decimal commas.
        by_comma, unexpected = (True, ".") if delimiter == ";" else (False, ",")
        if doubts := [index for cell, index in first_at.items() if unexpected in cell]:
            raise error(
                min(doubts),
                f"{shown(cells[min(doubts)])} can be read in two ways, with decimals or with "
                "thousands: save the table with a decimal point and no thousands separator",
            )
    return str.maketrans(",", ".", ".' ") if by_comma else str.maketrans("", "", ",' ")


def first_of_count(cells: Sequence[str]) -> float | None:
    """If the cells are consecutive whole numbers, such as 3, 4, 5, return the first. Else None."""
    try:
        start = float(cells[0])
        counts = start % 1 == 0 and all(float(cell) == start + n for n, cell in enumerate(cells))
    except (ValueError, IndexError):
        return None
    return start if counts else None
