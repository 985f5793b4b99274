"""Reads the entries of a dense or SciPy sparse matrix, without importing SciPy."""

from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError
from cutwater.limits import MAX_ARCS, MAX_NODES, require_at_most
from cutwater.networks.amounts import Amounts
from cutwater.networks.arguments import as_array, read_amounts, read_nodes
from cutwater.results import Array


class Entries(NamedTuple):
    shape: tuple[int, int]
    rows: Array
    cols: Array
    values: Array | Amounts  # Those of a sparse matrix are not read until they are needed.

    def amounts(self, what: str) -> Amounts:
        if isinstance(self.values, Amounts):
            return self.values
        if self.values.shape != self.rows.shape:
            raise InputError(f"{what} is damaged: its values and indices differ in number")
        return read_amounts(
            self.values, what, lambda entry: f"entry ({self.rows[entry]}, {self.cols[entry]})"
        )


def read_entries(matrix: Any, what: str) -> Entries:
    """Every stored entry of a sparse matrix, repeats too, or every nonzero of a dense one."""
    sparse = hasattr(matrix, "tocoo")
    if not sparse:
        matrix = as_array(matrix, what)
        if matrix.shape == (0,):
            matrix = matrix.reshape(0, 0)
    if len(matrix.shape) != 2:
        raise InputError(f"{what} must be a matrix, but its shape is {matrix.shape}")
    shape = height, width = int(matrix.shape[0]), int(matrix.shape[1])
    require_at_most(max(shape), MAX_NODES, "nodes")
    require_at_most(matrix.nnz if sparse else matrix.size, MAX_ARCS, "matrix entries")
    if not sparse:
        amounts = read_amounts(matrix, what, lambda entry: f"entry {divmod(entry, width)}")
        stored = amounts.values != 0
        rows, cols = np.nonzero(
            stored if amounts.infinite is None else stored | (amounts.infinite != 0)
        )
        return Entries(shape, rows.astype(np.int32), cols.astype(np.int32), amounts[rows, cols])
    if matrix.format == "csr":
        rows, cols, values = _expand(matrix, height, what)
    elif matrix.format == "csc":
        cols, rows, values = _expand(matrix, width, what)
    else:
        rows, cols, values = _convert(matrix, what)
    rows = read_nodes(rows, height, what, "the row of entry {}")[0]
    cols = read_nodes(cols, width, what, "the column of entry {}")[0]
    if len(rows) != len(cols):
        raise InputError(f"{what} is damaged: its rows and columns differ in number")
    return Entries(shape, rows, cols, np.asarray(values))


def _convert(matrix: Any, what: str) -> tuple[Array, Array, Array]:
    try:
        if matrix.format == "lil" and [*map(len, matrix.rows)] != [*map(len, matrix.data)]:
            raise ValueError("its values and indices differ in number")
        entries = matrix.tocoo()
    except (ValueError, TypeError) as error:
        raise InputError(f"{what} is damaged: {error}") from None
    # Blocks and diagonals are padded with zeros that nobody stored.
    stored = entries.data != 0 if matrix.format in ("bsr", "dia") else slice(None)
    return entries.row[stored], entries.col[stored], entries.data[stored]


def _expand(matrix: Any, lines: int, what: str) -> tuple[Array, Array, Array]:
    """SciPy's own conversion trusts the index pointers, which callers can overwrite."""
    pointers = np.array(matrix.indptr, np.int64)
    counts = np.diff(pointers)
    if (
        len(counts) != lines
        or pointers[0]
        or (counts < 0).any()
        or pointers[-1] > len(matrix.indices)
    ):
        raise InputError(f"{what} is damaged: its index pointers are out of order")
    stored = slice(pointers[-1])
    return (
        np.repeat(np.arange(lines, dtype=np.int32), counts),
        matrix.indices[stored],
        matrix.data[stored],
    )
