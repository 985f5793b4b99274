"""Reads a CSV table of weights, telling its labels from its cells."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.spreadsheet import Sheet, counts_from, is_word, read_numbers, read_sheet
from cutwater.formats.text import decode, line_error, normalised
from cutwater.limits import MAX_CELLS, require_at_most

_COORDINATES = re.compile(r"(?:r|row|i|x|y) (?:c|col|column|j|x|y)", re.I)
_TOTAL = re.compile(r"(?:grand )?totals?|sum|all", re.I)
# Weights often run 1, 2, 3 in small examples. Five in a row are more likely to be labels.
_LEAST_COUNT_FROM_ONE = 5


def read_weight_table(data: bytes, labels: str | None, format_given: bool) -> Amounts:
    """``labels`` is none, rows, columns or both. Without it, the file must leave no doubt."""
    sheet = read_sheet(normalised(decode(data)))
    labels = labels or _find_labels(sheet)
    labelled = labels in ("rows", "both")
    if labels in ("columns", "both") and not _has_headings(sheet, one_short=labelled):
        sheet = sheet.without_first_row()
    if sheet.gaps and sheet.gaps[-1] > sheet.lines[0]:
        raise line_error(
            sheet.gaps[-1], "this row is empty: delete it, or write 0 for each obstacle"
        )
    columns = sheet.columns[labelled:]
    headings = sheet.above[-1].cells[-len(columns) :] if _has_headings(sheet) else []
    _forbid_totals(sheet, labelled, headings)
    weights = _read_weights(sheet, columns)
    if not format_given:
        _forbid_other_boards(weights, labelled, headings)
    return weights


def _has_headings(sheet: Sheet, one_short: bool = True) -> bool:
    """A row of words over every column, or over all but the first."""
    cells = sheet.above[-1].cells if sheet.above else []
    return len(cells) >= max(len(sheet.columns) - one_short, 1) and all(cells[1:]) and any(cells)


def _find_labels(sheet: Sheet) -> str:
    first_row, first_column = sheet.first_row().cells, sheet.columns[0]
    if _has_headings(sheet):
        headings = sheet.above[-1].cells
        if len(sheet.columns) > 1 and (not headings[0] or _are_names(first_column)):
            return "both"
        if len(headings) < len(sheet.columns):
            # The row is one cell short, as R leaves it; or it is a title.
            if len(headings) > 1 and _counts(first_column, least=1):
                return "both"
            if len(headings) > 1 or _counts(first_column, least=2):
                raise _doubt(sheet, "first column", "both", "none")
        elif _counts(first_column) and len(sheet.columns) > 1:
            raise _doubt(sheet, "first column", "both", "columns")
        else:
            return "columns"
    if not first_row[0] and len(sheet.lines) > 1:
        labelled = _counts(first_column[1:], least=1) or _are_names(first_column[1:])
        if labelled and _counts(first_row[1:], least=1):
            return "both"
        raise line_error(
            sheet.lines[0],
            "the first cell is empty: write 0 if it is an obstacle, or pass --labels both if the "
            "first row and column are labels",
        )
    if len(sheet.lines) > 1 and _counts(first_row):
        raise _doubt(sheet, "first row", "columns (or both)", "none")
    if len(sheet.columns) > 1 and _counts(first_column):
        raise _doubt(sheet, "first column", "rows", "none")
    return (
        "rows"
        if len(sheet.columns) > 1 and len(sheet.lines) > 1 and _are_names(first_column)
        else "none"
    )


def _are_names(cells: list[str]) -> bool:
    return all(map(is_word, cells)) and len(set(cells)) == len(cells)


def _counts(cells: list[str], least: int = _LEAST_COUNT_FROM_ONE) -> bool:
    return counts_from(cells, 0) or (len(cells) >= least and counts_from(cells, 1))


def _doubt(sheet: Sheet, where: str, if_labels: str, if_weights: str) -> InputError:
    return line_error(
        sheet.lines[0],
        f"the {where} could hold labels or weights: pass --labels {if_labels} if they are labels, "
        f"or --labels {if_weights} if they are weights",
    )


def _forbid_totals(sheet: Sheet, labelled: bool, headings: list[str]) -> None:
    last_label = sheet.columns[0][-1] if labelled else None
    if last_label is not None and (_TOTAL.fullmatch(last_label) or not last_label):
        cause = f"the row labelled {shown(last_label)} could hold totals: delete it, or rename it"
        raise line_error(sheet.lines[-1], cause)
    if headings and _TOTAL.fullmatch(headings[-1]):
        cause = f"the column {shown(headings[-1])} could hold totals: delete it, or rename it"
        raise line_error(sheet.above[-1].line, cause)


def _read_weights(sheet: Sheet, columns: list[list[str]]) -> Amounts:
    rows, cols = len(sheet.lines), len(columns)
    require_at_most(rows * cols, MAX_CELLS, "cells")
    if not cols:
        raise line_error(sheet.lines[0], "there are no weights beside the labels")
    cells = list(chain.from_iterable(zip(*columns, strict=True)))
    if not all(cells):
        row, col = divmod(cells.index(""), cols)
        place = col + len(sheet.columns) - cols + 1
        raise line_error(sheet.lines[row], f"column {place} is empty: write 0 for an obstacle")
    amounts = read_numbers(cells, sheet.delimiter, lambda cell: sheet.lines[cell // cols])
    if amounts.is_infinite().any():
        line = sheet.lines[int(np.argmax(amounts.is_infinite())) // cols]
        raise line_error(line, "a weight must be less than infinity")
    return replace(amounts, infinite=None, values=amounts.values.reshape(rows, cols))


def _forbid_other_boards(weights: Amounts, labelled: bool, headings: list[str]) -> None:
    """A name that ends in .csv does not say that the numbers are weights."""
    table, one = weights.values, weights.denominator
    if table.min() == 0 and ((table == 0) | (table == one)).all():
        raise InputError(
            "a table of 0 and 1 could be a map, where 1 is blocked, or weights, where 0 is: "
            "pass --format map or --format csv"
        )
    rows, cols = table.shape
    if cols not in (2, 3):
        return
    places = table[:, :2]
    is_list = bool(_COORDINATES.fullmatch(" ".join(headings[:2])))
    if not labelled and (places >= 0).all() and not (places % one).any():
        listed = list(map(tuple, places.tolist()))
        in_reading_order = listed == sorted(listed) and len(set(places[:, 0])) < rows
        is_list |= 2 * len(set(listed)) > rows and (rows > cols or in_reading_order)
    if is_list:
        raise InputError(
            "this could be a table of weights, or a list of cells by row and column. For a table, "
            "pass --format csv. For a list of obstacles under a line `n m`, pass --format "
            "obstacles. A list of weights must be laid out as a table"
        )
