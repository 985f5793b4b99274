"""Reads one column of a sheet as names or as numbers, where some cells may be empty."""

import re
from dataclasses import replace

import numpy as np

from cutwater.exact.amounts import Amounts, infinities
from cutwater.formats.spreadsheet import Sheet, read_numbers
from cutwater.formats.text import line_error

FORMULA = r"[=+\-@\t\r]"  # A spreadsheet takes a cell that starts with one of these for a formula.
_CURRENCY = re.compile("[$€£¥₹]")


def as_names(cells: list[str]) -> list[str]:
    """Without the apostrophe that keeps a name from being taken for a formula."""
    if "'" not in "".join(cells):
        return cells
    return [cell[1:] if re.match(f"'{FORMULA}", cell) else cell for cell in cells]


def require_filled(sheet: Sheet, cells: list[str], what: str) -> None:
    if not all(cells):
        raise line_error(sheet.lines[cells.index("")], f"the {what} is empty")


def read_filled(sheet: Sheet, cells: list[str], what: str) -> Amounts:
    """Costs may be formatted as money in one currency, with a negative one in brackets."""
    require_filled(sheet, cells, what)
    if what == "cost" and (signs := set(_CURRENCY.findall(written := "\n".join(cells)))):
        if len(signs) > 1:
            other = next(at for at, cell in enumerate(cells) if max(signs) in cell)
            raise line_error(sheet.lines[other], "the costs are in more than one currency")
        if written.count("\n") == len(cells) - 1:
            plain = re.sub(
                r"(?m)^\( *(.*?) *\)$", r"-\1", re.sub(f" *[{signs.pop()}] *", "", written)
            )
            cells = [cell or "?" for cell in plain.split("\n")]
    return read_numbers(cells, sheet.delimiter, sheet.lines.__getitem__)


def read_or_zero(sheet: Sheet, cells: list[str]) -> Amounts:
    filled = cells if all(cells) else [cell or "0" for cell in cells]
    return read_numbers(filled, sheet.delimiter, sheet.lines.__getitem__)


def read_limits(sheet: Sheet, cells: list[str] | None) -> Amounts:
    """An empty cell is no limit, and so is a column that is missing."""
    if cells is None:
        return infinities(len(sheet.lines))
    limits = read_or_zero(sheet, cells)
    if all(cells):
        return limits
    is_empty = ~np.fromiter(map(bool, cells), bool, len(cells))
    signs = (limits.is_infinite() | is_empty).astype(np.int8) - limits.is_infinite(-1)
    return replace(limits, infinite=signs)
