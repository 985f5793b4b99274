"""Splits a CSV file into cells. Each cell is stored as an index into a list of distinct texts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from cutwater.formats.text import line_error
from cutwater.kernels.support.cells import number_cells, split_cells
from cutwater.results import Array


class Cells(Sequence[str]):
    """A row or a column. Cell ``i`` is ``texts[numbers[i]]``, and only ``texts[0]`` is empty."""

    def __init__(self, texts: Array, numbers: Array) -> None:
        self.texts, self.numbers = texts, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        numbers = self.numbers[index]
        return Cells(self.texts, numbers) if numbers.ndim else self.texts[numbers]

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


class Grid(NamedTuple):
    """All the ``cells`` in reading order, with the start and the length of each row."""

    cells: Cells
    starts: Array
    lengths: Array

    def row(self, index: int) -> list[str]:
        return list(self.cells[self.starts[index] : self.starts[index] + self.lengths[index]])

    def rows(self, some: Array | slice) -> Grid:
        return Grid(self.cells, self.starts[some], self.lengths[some])

    def filled_lengths(self) -> Array:
        """The length of each row without the empty cells at its end."""
        ends = np.arange(1, len(self.cells) + 1) * ~self.cells.is_empty()
        lengths: Array = np.maximum(np.maximum.reduceat(ends, self.starts) - self.starts, 0)
        return lengths


def read_grid(text: str, delimiter: str) -> Grid:
    """Split CSV text into cells, and strip the quotes and spaces around each."""
    data = text.encode() + b"\n" * (not text.endswith("\n"))
    octets = np.frombuffer(data, np.uint8)
    lines, marks = (np.count_nonzero(octets == ord(c)) for c in ("\n", delimiter))
    ends = np.empty(lines + marks + 1, np.int64)
    row_ends = np.zeros(lines + 1, np.int64)
    cells, rows, is_whole = split_cells(data, ord(delimiter), ends, row_ends[1:])
    if not is_whole:
        raise line_error(
            data.count(b"\n", 0, ends[cells] + 1) + 1,
            "a cell that starts with a quote must end with one, and a quote inside it is doubled",
        )
    numbers = np.empty(cells, np.int32)
    tries = (number_cells(data, ends, numbers, seed) for seed in count())
    texts = list(map(str.strip, next(found for found in tries if found is not None)))
    if b'"' in data:
        texts = [t[1:-1].replace('""', '"').strip() if t[:1] == '"' == t[-1] else t for t in texts]
    listed = np.array(["", *texts], object)
    numbers = (np.arange(1, len(listed), dtype=np.int32) * listed[1:].astype(bool))[numbers]
    return Grid(Cells(listed, numbers), row_ends[:rows], np.diff(row_ends[: rows + 1]))
