"""Reads tables of weights: as text, and as NumPy's .npy."""

import io
import re
from dataclasses import replace
from tokenize import TokenError

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts
from cutwater.formats.numerals import Blame, amounts_of
from cutwater.formats.text import Text, fields_of
from cutwater.kernels.support.scanner import Scanner
from cutwater.limits import MAX_CELLS
from cutwater.results import Array


def read_weights(text: Text) -> Amounts:
    """``rows cols``, then the weights: a row to a line, or all on one line."""
    header = fields_of(text.first_line())
    if len(header) != 2:
        raise text.error("expected `rows columns` above the weights")
    rows, cols = (text.count(field, "the size of the board", least=1) for field in header)
    table = _read_table(text, rows, cols)
    text.require_end(f"the {rows} rows declared")
    return table


def _read_table(text: Text, rows: int, cols: int) -> Amounts:
    text.require_at_most(rows * cols, MAX_CELLS, "cells")
    if 2 * rows * cols - 1 > text.remaining():
        raise text.ends_early(f"all of the {rows} x {cols} weights that it declares")
    values, places = np.empty(rows * cols, np.int64), np.empty(rows * cols, np.uint8)
    scanner, starts, read = Scanner(text.data, 0), [], 0
    while read < len(values):
        line = text.line(f"row {read // cols + 1} of {rows}")
        if b"," in line and re.search(rb"\d,\d", line) and re.search(rb"\d[ \t;]+[-\d]", line):
            raise text.error(
                "a comma stands inside a number: write 1000 and 1.5, not 1,000 and 1,5"
            )
        scanner.position = text.start
        count = scanner.read_row(values, places, read)
        if count != cols and (read or count != len(values)):
            raise text.error(f"this row has {count} weights, but the board is {cols} wide")
        starts += [text.start] * (count // cols)
        read += count

    def blame(index: int, cause: str) -> InputError:
        return text.error(cause, starts[index // cols])

    return weights_in_rows(amounts_of(values, places, text, blame), cols, blame)


def weights_in_rows(amounts: Amounts, cols: int, blame: Blame) -> Amounts:
    """Lay out the weights in rows of ``cols``, and refuse one of plus infinity."""
    if amounts.is_infinite().any():
        raise blame(int(np.argmax(amounts.is_infinite())), "a weight must be less than infinity")
    return replace(amounts, infinite=None, values=amounts.values.reshape(-1, cols))


def read_npy(data: bytes) -> Array:
    file = io.BytesIO(data)
    try:
        with np.errstate(all="raise"):  # A damaged header may give a size that overflows.
            table: Array = np.lib.format.read_array(file)
    except (ValueError, TypeError, SyntaxError, TokenError, SystemError, ArithmeticError):
        # Python 3.12's tokenizer raises SystemError for a header that holds a null byte.
        raise InputError("this is not a whole .npy file of numbers: save it again") from None
    if table.ndim != 2 or not table.size or table.dtype.kind not in "biuf":
        raise InputError(
            f"expected a table of numbers, not an array of shape {table.shape} of {table.dtype}"
        )
    if file.read(1):
        raise InputError("there is more after the table: save one array to each file")
    return table
