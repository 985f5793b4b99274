"""Turns the bytes of a CSV file into rows of cells, and decides which separator it has."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.formats.cells import SplitText, Texts, read_grid
from cutwater.formats.text import line_error, normalised, unwrapped, visible
from cutwater.results import Array

UNLIMITED = r"\+?(?:inf|infinity|unlimited|∞)"
# A number, perhaps with a currency or a unit: 5, -1.5, $5, 5%, 5 kg.
NUMERIC = re.compile(rf"[\W\d]*\d[\W\d]*(?:e[+-]?\d+|\w{{1,3}})?|-?{UNLIMITED}", re.I)
# What people write in a cell that has no number.
_PLACEHOLDER = re.compile(r"nan|#?n/?a|null|none|true|false|x|[^\w\ufffd]+|#\S+[!?]", re.I)
_SPACED_THOUSANDS = re.compile(r"(?:\s*[1-9]\d{0,2}(?: \d{3})+$)+\s*", re.M)
_QUOTED = re.compile(r'(?<![^\s;|,])"[^"]*(?:""[^"]*)*(?:"|\Z)')
_DECIMAL_COMMA = re.compile(r"(?<![\d,])\d+,\d+(?![\d,])")
_SAMPLE = re.compile(r"(?s:.{0,65536})[^\r\n]*")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Merge(NamedTuple):
    """The first and last row and column of a merged cell, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


class SavedCells(NamedTuple):
    """What a workbook holds beyond text: the value behind each original text, and merged cells."""

    values: list[Any]
    merges: list[Merge]


class Rows(NamedTuple):
    """The rows of a CSV file, or of a sheet of a workbook, that are not empty."""

    grid: SplitText
    lines: Array  # The line number of each row.
    filled: Array  # The length of each row, without the empty cells at its end.
    gaps: Array  # The line numbers of the rows that have only empty cells.
    delimiter: str
    encoding: str
    saved: SavedCells | None = None  # If the rows are from a workbook.

    def row(self, index: int) -> Row:
        return Row(int(self.lines[index]), self.grid.row(index))

    def columns(self, top: int, width: int) -> list[Texts]:
        """Split the rows from ``top`` on into columns. Texts beyond ``width`` must be empty."""
        lengths = self.grid.lengths[top:]
        if (faults := (lengths < width) | (self.filled[top:] > width)).any():
            row = np.argmax(faults)
            raise line_error(
                self.lines[top + row],
                f"this row has {lengths[row]} cells, but the table is {width} wide: give every "
                "row the same number of cells",
            )
        return [self.grid.cells[self.grid.starts[top:] + place] for place in range(width)]

    def without_numbers(self) -> InputError:
        where = "below its headings" if self.saved else f"in cells separated by {self.delimiter!r}"
        cause = f"the input holds no numbers {where}"
        return line_error(self.lines[-1], cause)


def read_rows(data: bytes, has_names: bool = True) -> Rows:
    """Split a CSV file into cells. Unless it ``has_names``, typographic forms become ASCII."""
    from charset_normalizer import from_bytes

    # With so small a sample, no encoding is favoured for how its text looks. A byte-order mark
    # decides, and then the first of UTF-8 and Windows-1252 in which the file is valid.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = from_bytes(data, 1, 1, np.inf, encodings, preemptive_behaviour=False).best()
    if match is None or "\0" in (text := unwrapped(str(match))):
        raise InputError("this is not text in UTF-8 or Windows-1252: save it as CSV in UTF-8")
    text = text if has_names else normalised(visible(text))
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +| +$", "", re.sub(r"\r\n?", "\n", text.replace("\xa0", " ")))
        if _SPACED_THOUSANDS.fullmatch(text):
            raise line_error(
                1,
                f"{shown(text.strip().splitlines()[0])} can be read in two ways, as one number or "
                "as several: separate cells by commas, and leave out thousands separators",
            )
    return filled_rows(read_grid(text, delimiter), delimiter, match.encoding)


def filled_rows(grid: SplitText, delimiter: str, encoding: str) -> Rows:
    filled = grid.filled_lengths()
    if not len(used := np.flatnonzero(filled)):
        raise line_error(1, "the input is empty")
    gaps = np.flatnonzero((filled == 0) & (grid.lengths > 1)) + 1
    return Rows(grid.rows(used), used + 1, filled[used], gaps, delimiter, encoding)


def _delimiter(text: str) -> str:
    """The separator of the whole file: the mark that splits the most rows in a row.

    Titles and notes may hold any punctuation, but only the separator runs from the headings to
    the last row. The start of a long file is enough to show that.
    """
    sample = _QUOTED.sub("q", next(_SAMPLE.finditer(text))[0])
    lines = [line for line in re.split(r"[\r\n]", sample) if line.strip()] or [""]
    # Beside another mark, a comma between two digits could be a decimal comma.
    bare = [
        _DECIMAL_COMMA.sub("0", s) if re.search(r"[\t;|]", s) else s for s in map(str.strip, lines)
    ]

    def longest_run(mark: str) -> int:
        runs = groupby(mark in line for line in bare)
        return max((len(list(run)) for is_split, run in runs if is_split), default=0)

    marks = [mark for mark in "\t;|," if mark in lines[-1] or 2 * longest_run(mark) > len(lines)]
    has_spaces = " " in bare[-1].replace("\xa0", " ")
    return max(marks, key=longest_run, default=" " if has_spaces else ",")


def is_word(cell: str) -> bool:
    return bool(cell) and not NUMERIC.fullmatch(cell) and not _PLACEHOLDER.fullmatch(cell)


def joined_from(cells: list[str], last: int) -> list[str]:
    """Join the cells from ``last`` on. Where spaces separate cells, they are one heading."""
    return [*cells[:last], " ".join(cells[last:])] if len(cells) > last else cells
