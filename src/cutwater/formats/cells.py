"""Splits a CSV file into cells. Each cell is stored as an index into a list of distinct texts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from cutwater.formats.text import line_error, visible
from cutwater.kernels.support.cells import number_cells, split_cells
from cutwater.kernels.support.numbering import number_objects
from cutwater.results import Array

FORMULA = r"[=+\-@\t\r]"  # A spreadsheet takes a cell that starts with one of these for a formula.


class Texts(Sequence[str]):
    """A row or a column. Cell ``i`` is ``texts[numbers[i]]``, and only ``texts[0]`` is empty."""

    def __init__(self, texts: Array, numbers: Array) -> None:
        self.texts, self.numbers = texts, numbers

    @classmethod
    def of(cls, cells: list[str]) -> Texts:
        numbers = np.empty(len(cells) + 1, np.int32)
        return cls(np.array(number_objects(["", *cells], numbers), object), numbers[1:])

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        numbers = self.numbers[index]
        return Texts(self.texts, numbers) if numbers.ndim else self.texts[numbers]

    def __iter__(self) -> Iterator[str]:
        cells: list[str] = self.texts[self.numbers].tolist()
        return iter(cells)

    def is_empty(self) -> Array:
        marks: Array = self.numbers == 0
        return marks

    def distinct(self) -> tuple[list[str], Array]:
        """The texts that these cells have, and the place of each cell's text among those."""
        is_used = np.zeros(len(self.texts), bool)
        is_used[self.numbers] = True
        return self.texts[is_used].tolist(), (is_used.cumsum(dtype=np.int32) - 1).take(self.numbers)

    def changed(self, change: Callable[[list[str]], list[str]]) -> list[str]:
        """Apply ``change`` to the distinct texts, and return the new text of every cell."""
        texts, places = self.distinct()
        cells: list[str] = np.array(change(texts), object)[places].tolist()
        return cells


class SplitText(NamedTuple):
    """All the ``cells`` in reading order, with the start and the length of each row.

    ``originals`` has the same cells as the file wrote them, with their quotes and spaces.
    """

    cells: Texts
    originals: Texts
    starts: Array
    lengths: Array

    def row(self, index: int) -> list[str]:
        return list(self.cells[self.starts[index] : self.starts[index] + self.lengths[index]])

    def rows(self, some: Array | slice) -> SplitText:
        return self._replace(starts=self.starts[some], lengths=self.lengths[some])

    def filled_lengths(self) -> Array:
        """The length of each row without the empty cells at its end."""
        ends = np.arange(1, len(self.cells) + 1) * ~self.cells.is_empty()
        lengths: Array = np.maximum(np.maximum.reduceat(ends, self.starts) - self.starts, 0)
        return lengths


def read_grid(text: str, delimiter: str) -> SplitText:
    """Split CSV text into cells, as RFC 4180 says, and clean each."""
    data = text.encode() + b"\n" * (not text.endswith("\n"))
    octets = np.frombuffer(data, np.uint8)
    lines, marks = (np.count_nonzero(octets == ord(c)) for c in ("\n", delimiter))
    lines += np.count_nonzero(octets == ord("\r")) if "\r" in text else 0
    ends = np.empty(lines + marks + 1, np.int64)
    row_ends = np.zeros(lines + 1, np.int64)
    cells, rows, is_whole = split_cells(data, ord(delimiter), ends, row_ends[1:])
    if not is_whole:
        raise line_error(
            len(data[: ends[cells] + 2].splitlines()),
            "a cell that starts with a quote must end with one, and a quote inside it is doubled",
        )
    numbers = np.empty(cells, np.int32)
    tries = (number_cells(data, ends, numbers, seed) for seed in count())
    written = next(found for found in tries if found is not None)
    return grid_of(written, numbers, row_ends[: rows + 1])


def grid_of(written: list[str], numbers: Array, bounds: Array) -> SplitText:
    """Clean the cells ``written[numbers[i]]``. ``bounds`` has each row's start, and the end."""
    text = "".join(written)
    texts = list(map(str.strip, unquoted(written) if '"' in text else written))
    if not text.isascii() or "'" in text:
        texts = [t if t.isascii() and t[:1] != "'" else cleaned(t) for t in texts]
    listed, originals = np.array(["", *texts], object), Texts(np.array(written, object), numbers)
    numbers = (np.arange(1, len(listed), dtype=np.int32) * listed[1:].astype(bool))[numbers]
    return SplitText(Texts(listed, numbers), originals, bounds[:-1], np.diff(bounds))


def quoted_cell(text: str) -> str:
    """Write a text as a cell of CSV."""
    is_special = '"' in text or "," in text or "\r" in text
    return '"{}"'.format(text.replace('"', '""')) if is_special else text


def joined_name(parts: Sequence[str]) -> str:
    """The name of a node that spans several cells: those cells as a row of CSV, as in ``mill,3``.

    Empty cells at the end are left out.
    """
    return ",".join(map(quoted_cell, parts)).rstrip(",")


def unquoted(written: list[str]) -> list[str]:
    """The text of each cell, without the quotes around it or the CR that ends its row."""
    if '"' not in (joined := "".join(written)) and "\r" not in joined:
        return written
    return [
        bare[1:-1].replace('""', '"')
        if (bare := cell.strip(" \r"))[:1] == '"'
        else cell.rstrip("\r")
        for cell in written
    ]


def cleaned(text: str) -> str:
    """Write a cell so that names that look equal are equal.

    This also drops the apostrophe that keeps a spreadsheet from taking the cell for a formula.
    """
    text = unicodedata.normalize("NFC", visible(text)).replace("\xa0", " ").strip()
    return text[1:] if text[:1] == "'" and re.match(FORMULA, text[1:]) else text
