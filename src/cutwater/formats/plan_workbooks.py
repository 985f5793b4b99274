"""Writes a plan as an Excel workbook, with a sheet for the lanes and one for the sites."""

from __future__ import annotations

import datetime
import io
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.formats.cells import cleaned
from cutwater.formats.network_file import CostFile
from cutwater.formats.plans import kept_headings, written_headings
from cutwater.formats.roles import LEFTOVERS, Sheet
from cutwater.formats.workbooks import DIGITS, Truth, cell_text, needing_excel
from cutwater.inputs.headings import NODE
from cutwater.model.arcs import Arcs
from cutwater.model.network import arcs_of

with needing_excel("XlsxWriter"):
    from xlsxwriter import Workbook

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 2**20 - 1, 2**14, 2**15 - 1
_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class Column(NamedTuple):
    """A heading, and the cells below it. Cell ``i`` holds ``values[places[i]]``."""

    heading: str
    values: list[Any]
    places: list[int]

    @classmethod
    def of(cls, heading: str, cells: Sequence[Any]) -> Column:
        place = {value: at for at, value in enumerate(dict.fromkeys(cells))}
        return cls(heading, list(place), [place[cell] for cell in cells])


class _LongNumber(str):
    """The digits of a number that a cell would round."""


def lane_columns(arcs: Arcs, sheet: Sheet | None, flows: Amounts) -> list[Column]:
    """The columns of the input, and then the flows."""
    if sheet is None:
        assert arcs.names is not None
        ends = {"from": arcs.tails, "to": arcs.heads}
        columns = [Column.of(end, arcs.names.of(ends[end][:: arcs.per_row])) for end in ends]
    else:
        columns = _copied(sheet, kept_headings(arcs, sheet, flows))
    return [*columns, Column.of("flow", flows.numbers().tolist())]


def site_columns(
    file: CostFile, unused: Mapping[Any, Number], unmet: Mapping[Any, Number]
) -> list[Column]:
    """The columns of the sites, and then what is unused and unmet at each."""
    if file.sites is None:
        nodes, all_names = np.flatnonzero(file.supplies.values), arcs_of(file.network).names
        assert all_names is not None
        names, supplies = all_names.of(nodes), file.supplies[nodes].numbers().tolist()
        columns = [Column.of("site", names), Column.of("supply", supplies)]
    else:
        names, headings = (
            list(file.sites.names(NODE)),
            dict(enumerate(written_headings(file.sites))),
        )
        old = [at for at in headings if cleaned(headings[at]) in LEFTOVERS]
        is_plan = len(old) == len(LEFTOVERS) and {*old}.isdisjoint(file.sites.places.values())
        for at in old:  # Only an earlier plan has both columns. Any other is the user's own.
            headings[at] += " (old)"
        columns = _copied(
            file.sites, {at: headings[at] for at in headings if not (is_plan and at in old)}
        )
    for heading, left in zip(LEFTOVERS, (unused, unmet), strict=True):
        columns.append(Column.of(heading, [left.get(name, 0) for name in names]))
    return columns


def _copied(sheet: Sheet, headings: dict[int, str]) -> list[Column]:
    """Some columns of the input, each under its new heading."""
    table, columns = sheet.table, []
    amounts = {sheet.places[role]: read for role, read in sheet.amounts.items()}
    is_number = re.compile(rf"(?:-?(?:0|[1-9]\d*)(?:[{sheet.decimal_mark}]\d+)?)?", re.A).fullmatch
    values: list[Any]
    for at, heading in headings.items():
        values, places = table.columns[at].distinct()
        if saved := table.rows.saved:
            used, places = np.unique(table.original_cells(at).numbers, return_inverse=True)
            values = [saved.values[number] for number in used.tolist()]
        elif at in amounts:
            rows = np.unique(places, return_index=True)[1]
            numbers = amounts[at][rows].numbers().tolist()
            values = [text and number for text, number in zip(values, numbers, strict=True)]
        elif all(map(is_number, values)) and not any(at in some for some in sheet.parts.values()):
            values = [text and Decimal(text.replace(",", ".")) for text in values]
        columns.append(Column(heading if saved else cleaned(heading), values, places.tolist()))
    return columns


def write_workbook(sheets: Mapping[str, list[Column]]) -> tuple[bytes, list[str]]:
    """The file, and a remark for each column in which a number had to be written as text."""
    file, remarks = io.BytesIO(), []
    book = Workbook(file, {"in_memory": True})
    bold = book.add_format({"bold": True})
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
    for title, columns in sheets.items():
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        writers: dict[type, Any] = dict.fromkeys(formats, sheet.write_datetime)
        writers |= {float: sheet.write_number, Truth: sheet.write_boolean}
        for at, (heading, values, places) in enumerate(columns):
            values = list(map(_storable, values))
            longest = max(map(len, map(cell_text, [heading, *values])))
            if len(places) > _MOST_ROWS or at >= _MOST_COLUMNS or longest > _LONGEST_TEXT:
                raise InputError(
                    f"a sheet holds {_MOST_ROWS:,} rows of {_MOST_COLUMNS:,} cells, each of up to "
                    f"{_LONGEST_TEXT:,} characters, and this plan needs more: save it as .csv"
                )
            if _LongNumber in map(type, values):
                remarks.append(
                    f"some numbers in the column {heading!r} of the sheet {title} are saved as "
                    f"text, because a cell would round them to {DIGITS} digits"
                )
            sheet.set_column(at, at, min(max(longest, 8) + 2, 40))
            if heading:
                sheet.write_string(0, at, heading, bold)
            cells = [
                (
                    writers.get(type(value), sheet.write_string),
                    value.value if isinstance(value, Truth) else value,
                    formats.get(type(value)),
                )
                for value in values
            ]
            for row, place in enumerate(places, 1):
                write, value, style = cells[place]
                if value != "":
                    write(row, at, value, style)
    book.close()
    return file.getvalue(), remarks


def _storable(value: Any) -> Any:
    """A number as a float if a cell holds it exactly, and otherwise as text."""
    if not isinstance(value, int | float | Decimal | Fraction):
        return value
    if abs(value) == float("inf"):
        return str(float(value))
    if isinstance(value, float):  # It came from a cell.
        return float(cell_text(value))
    # Spreadsheets hold no number outside this range.
    is_in_range = not value or 1e-307 < abs(Fraction(value)) < 1e308
    if is_in_range and Decimal(f"{float(value):.{DIGITS}g}") == value:
        return float(value)
    return _LongNumber(number_text(value))
