"""Reads a CSV table of weights, telling its labels from its cells."""

import re
from collections.abc import Sequence
from itertools import chain, dropwhile
from operator import not_

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.formats.notation import decimal_mark, read_numbers, usual_mark
from cutwater.formats.spreadsheet import is_word
from cutwater.formats.text import line_error
from cutwater.formats.weight_sheet import WeightSheet, read_weight_sheet
from cutwater.formats.weights import weights_in_rows
from cutwater.inputs.matrices import is_total
from cutwater.limits import MAX_CELLS, require_at_most

_COORDINATES = re.compile(
    r"(?:^|,)(?:(?:r|row|i|x|var1),(?:c|col|column|j|y|var2)|y,x)(?:,|$)", re.I
)
_LABEL_HEADING = re.compile(r"|id|index|row|no\.?|#|year|unnamed: \d+", re.I)
# Weights often run 1, 2, 3 in small examples. Five in a row are more likely to be labels.
_LONG_COUNT = 5
_LIST_OR_TABLE = (
    "this could be a table of weights, or a list of cells by row and column. For a table, pass "
    "--format csv. For a list of obstacles under a line `n m`, pass --format obstacles. A list of "
    "weights must be laid out as a table"
)


def read_weight_table(data: bytes, labels: str | None, format_given: bool) -> Amounts:
    """Read the weights. ``labels`` is none, rows, columns, both, or None to detect them."""
    sheet = read_weight_sheet(data)
    if labels in ("columns", "both") and sheet.delimiter == " " and _has_headings(sheet):
        _forbid_two_headings(sheet, labels == "both")
    if not format_given and _has_headings(sheet) and _lists_cells(sheet.above[-1].cells):
        raise InputError(_LIST_OR_TABLE)
    labels, is_table = labels or _find_labels(sheet), labels is not None
    labelled = labels in ("rows", "both")
    if labels in ("columns", "both") and not _has_headings(sheet, one_short=labelled):
        sheet = sheet.without_first_row()
    if sheet.gaps and sheet.gaps[-1] > sheet.lines[0]:
        raise line_error(
            sheet.gaps[-1], "this row is empty: delete it, or write 0 for each obstacle"
        )
    columns = sheet.columns[labelled:]
    headings = sheet.above[-1].cells[-len(columns) :] if _has_headings(sheet) else []
    _forbid_other_cells(sheet, labelled, headings)
    weights = _read_weights(sheet, columns)
    if not format_given:
        _forbid_other_boards(weights, labelled, is_table)
    return weights


def _lists_cells(headings: list[str]) -> bool:
    return len(headings) <= 4 + (not headings[0]) and bool(_COORDINATES.search(",".join(headings)))


def _has_headings(sheet: WeightSheet, one_short: bool = True) -> bool:
    """Whether the row above the data has a heading for every column, or all but the first."""
    cells = sheet.above[-1].cells if sheet.above else []
    if len(cells) < max(len(sheet.columns) - one_short, 1) or (sheet.delimiter, cells[0]) == (
        " ",
        "#",
    ):
        return False
    return bool(cells[-1]) and all(dropwhile(not_, cells))


def _forbid_two_headings(sheet: WeightSheet, labelled: bool) -> None:
    """Refuse a space-separated table whose first row, like the line above, could be headings."""
    cells = sheet.first_row().cells[labelled:]
    if len(cells) > 1 and _first_of_count(cells) in (0, 1):
        raise line_error(
            sheet.lines[0],
            "this row or the line above could be the headings: delete that line if it is a title, "
            "or separate cells by commas",
        )


def _find_labels(sheet: WeightSheet) -> str:
    first_row, first_column = sheet.first_row().cells, sheet.columns[0]
    wide, tall = len(first_row) > 1, len(first_column) > 1
    headings = sheet.above[-1].cells if _has_headings(sheet) else []
    if len(headings) == len(first_row):
        if wide and (not headings[0] or _are_names(first_column)):
            return "both"
        if wide and (_LABEL_HEADING.fullmatch(headings[0]) or _could_be_labels(first_column, 2)):
            raise _doubt(sheet, "first column", "both", "columns")
        return "columns"
    if len(headings) > 1:  # One cell short, as R leaves them; or a title.
        if sheet.delimiter != " " and (_counts(first_column, 1) or _are_names(first_column)):
            return "both"
        raise _doubt(sheet, "first column", "both", "none")
    if not first_row[0] and tall:
        if _counts(first_row[1:], 1) and (
            _counts(first_column[1:], 1) or _are_names(first_column[1:])
        ):
            return "both"
        raise line_error(
            sheet.lines[0],
            "the first cell is empty: write 0 if it is an obstacle, or pass --labels both if the "
            "first row and column are labels",
        )
    if tall and _counts(first_row, _LONG_COUNT):
        raise _doubt(sheet, "first row", "columns (or both)", "none")
    if wide and _could_be_labels(first_column, 2 if headings else _LONG_COUNT):
        raise _doubt(sheet, "first column", "rows (or both)", "none")
    return "none"


def _are_names(cells: Sequence[str]) -> bool:
    return all(map(is_word, cells)) and len(set(cells)) == len(cells)


def _could_be_labels(cells: Sequence[str], long_count: int) -> bool:
    return (
        _counts(cells, long_count)
        or (is_word(cells[0]) and len(set(cells)) > 1)
        or _are_names(cells)
    )


def _counts(cells: Sequence[str], long_count: int) -> bool:
    """Whether they count from 0 or, for at least ``long_count`` cells, from any number."""
    start = _first_of_count(cells)
    return start == 0 or (
        start is not None and len(cells) >= (long_count if start == 1 else long_count + 2)
    )


def _first_of_count(cells: Sequence[str]) -> float | None:
    """If the cells are consecutive whole numbers, such as 3, 4, 5, return the first. Else None."""
    try:
        start = float(cells[0])
        counts = start % 1 == 0 and all(float(cell) == start + n for n, cell in enumerate(cells))
    except (ValueError, IndexError):
        return None
    return start if counts else None


def _doubt(sheet: WeightSheet, where: str, if_labels: str, if_weights: str) -> InputError:
    return line_error(
        sheet.lines[0],
        f"the {where} could hold labels or weights: pass --labels {if_labels} if they are labels, "
        f"or --labels {if_weights} if they are weights",
    )


def _forbid_other_cells(sheet: WeightSheet, labelled: bool, headings: list[str]) -> None:
    """Refuse totals and a second column of labels, which would be read as weights."""
    for line, label in zip(sheet.lines, sheet.columns[0] if labelled else (), strict=False):
        if is_total(label) or not label:
            cause = (
                f"the row labelled {shown(label)} could hold totals: delete it if it does, and "
                "otherwise rename it"
            )
            raise line_error(line, cause)
    for place, heading in enumerate(headings):
        if is_total(heading) or (
            labelled
            and not place
            and _LABEL_HEADING.fullmatch(heading)
            and not _COORDINATES.search(",".join(headings))
        ):
            cause = (
                f"the column {shown(heading)} could hold totals or labels: delete it if it does, "
                "and otherwise rename it"
            )
            raise line_error(sheet.above[-1].line, cause)


def _read_weights(sheet: WeightSheet, columns: Sequence[Sequence[str]]) -> Amounts:
    rows, cols = len(sheet.lines), len(columns)
    require_at_most(rows * cols, MAX_CELLS, "cells")
    if not cols:
        raise line_error(sheet.lines[0], "there are no weights beside the labels")
    cells = list(chain.from_iterable(zip(*columns, strict=True)))
    if not all(cells):
        row, col = divmod(cells.index(""), cols)
        place = col + len(sheet.columns) - cols + 1
        raise line_error(sheet.lines[row], f"column {place} is empty: write 0 for an obstacle")

    def blame(cell: int, cause: str) -> InputError:
        return line_error(sheet.lines[cell // cols], cause)

    amounts = read_numbers(cells, decimal_mark(cells, usual_mark(sheet.delimiter), blame), blame)
    return weights_in_rows(amounts, cols, blame)


def _forbid_other_boards(weights: Amounts, labelled: bool, is_table: bool) -> None:
    """Refuse a table that could be a map or a list of cells, rather than weights.

    ``is_table`` is true if the user passed --labels. A short file is then taken as a table.
    """
    table, one = weights.values, weights.denominator
    if table.min() == 0 and ((table == 0) | (table == one)).all():
        raise InputError(
            "a table of 0 and 1 could be a map, where 1 is blocked, or weights, where 0 is "
            "blocked: pass --format map or --format csv"
        )
    rows, cols = table.shape
    places = table[:, :2]
    is_list = False
    if cols in (2, 3) and not labelled and (places >= 0).all() and not (places % one).any():
        listed = list(map(tuple, places.tolist()))
        is_list |= 2 * len(set(listed)) > rows and (rows > cols or not is_table)
        is_list |= cols == 2 and listed[0][1] == rows - 1 and places.max() == listed[0][0]
    if is_list:
        raise InputError(_LIST_OR_TABLE)
