"""Turns a sheet of an Excel workbook into the rows of cells that a CSV file would give."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from cutwater.errors import InputError, listing, needing_extra
from cutwater.formats.cells import SplitText, grid_of, quoted_cell
from cutwater.formats.headed_table import ColumnOptions, HeadedTable, find_table
from cutwater.formats.spreadsheet import Merge, SavedCells, filled_rows
from cutwater.inputs.columns import Form
from cutwater.kernels.support.numbering import number_objects

DIGITS = 15  # A spreadsheet keeps this many digits of what is typed, and shows no more.
_INDEX = "xl/workbook.xml"
# The end of a formula that is not followed by a value other than 0.
_DOUBTFUL_FORMULA = re.compile(rb"f(?<=[<:/]f)(?:\s[^>]*|/)?>(?=\s*<)(?!<(?:\w+:)?v>(?!0<)[^<])")
_UNSAVED = (
    "has a formula with no saved value: open the workbook in a spreadsheet program, recalculate "
    "it, and save it"
)

Fault = tuple[int, int, str]  # The row and column of a cell with no usable value, and the cause.


class Truth(NamedTuple):
    """A cell that holds TRUE or FALSE. Unlike a ``bool``, it does not equal 1 or 0."""

    value: bool

    def __str__(self) -> str:
        return str(self.value).upper()


def needing_excel(package: str) -> AbstractContextManager[None]:
    return needing_extra(package, "an .xlsx workbook", "excel")


def cell_text(value: object) -> str:
    """A cell's value as text. A number gets the digits that were typed, and a date is ISO 8601."""
    if not isinstance(value, float):
        return str(value)
    return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.{DIGITS}g}"


class Workbook:
    """The sheets of an .xlsx or .xlsm file."""

    def __init__(self, data: bytes) -> None:
        with _refusing_damage():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        if _INDEX not in self._archive.namelist():
            raise InputError(
                "this is a zip archive: unpack it, or if it is a workbook, save it as .xlsx"
            )
        with needing_excel("python-calamine"):
            from python_calamine import CalamineError, CalamineWorkbook
        with _refusing_damage(CalamineError):
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.titles: list[str] = self._book.sheet_names

    def titled(self, title: str) -> list[str]:
        """The sheets that have this title, in any letter case."""
        return [one for one in self.titles if one.strip().casefold() == title.casefold()]

    def find(self, title: str, may_be_alone: bool) -> str:
        """The sheet with this title. If it ``may_be_alone``, an only sheet may have any title."""
        found = self.titled(title) or self.titles * may_be_alone
        if len(found) != 1:
            raise InputError(
                f"the workbook needs one sheet called {title}, but its sheets are "
                f"{listing([*self.titles])}: rename the sheet that holds the {title.lower()}"
            )
        return found[0]

    def table(
        self, title: str, form: Form, options: ColumnOptions, labels: str | None
    ) -> HeadedTable:
        """Find the table on a sheet. Only its ignored columns may have cells with no value."""
        grid, saved, faults = self._cells(title)
        if not options.ignored:  # Such a cell may be the reason why no table can be found.
            _forbid(faults)
        rows = filled_rows(grid, ",", "utf_8")._replace(saved=saved)
        table = find_table(rows, form, options, labels)
        ignored = {*table.ignored} - {*table.named_headings}
        excused = {
            at for at, name in zip(table.places, table.headings, strict=True) if name in ignored
        }
        _forbid([fault for fault in faults if fault[1] not in excused])
        return table

    def _cells(self, title: str) -> tuple[SplitText, SavedCells, list[Fault]]:
        from python_calamine import CalamineError, CellError

        with _refusing_damage(CalamineError):
            sheet = self._book.get_sheet_by_name(title, load_merged_cells=True)
            table: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            faults = [(*cell, _UNSAVED) for cell in self._unsaved_formulas(title)]
        merges = [Merge(*first, *last) for first, last in sheet.merged_cell_ranges]
        merges = [merge for merge in merges if _fill_down(table, merge)]
        cells, width = list(chain.from_iterable(table)), max(map(len, table), default=1)
        if not {bool, CellError}.isdisjoint(map(type, cells)):
            for at, cell in enumerate(cells):
                if isinstance(cell, CellError):
                    faults.append((*divmod(at, width), f"has the error {cell.value}: correct it"))
                    cells[at] = cell.value
                elif isinstance(cell, bool):
                    cells[at] = Truth(cell)
        numbers = np.empty(len(cells), np.int32)
        values = number_objects(cells, numbers)
        for at in np.flatnonzero(np.array(list(map(_is_rounded, values)), bool)[numbers]).tolist():
            cause = f"has a number of over {DIGITS} digits, which may be rounded: enter it as text"
            faults.append((*divmod(at, width), cause))
        starts, written = np.arange(0, len(cells) + 1, width), map(cell_text, values)
        grid = grid_of(list(map(quoted_cell, written)), numbers, starts)
        return grid, SavedCells(values, merges), faults

    def _unsaved_formulas(self, title: str) -> Iterator[tuple[int, int]]:
        """The row and column of each formula with no value, which calamine reads as empty."""
        index, links = (
            ElementTree.fromstring(self._archive.read(part))
            for part in (_INDEX, "xl/_rels/workbook.xml.rels")
        )
        sheets = {sheet.get("name"): sheet for sheet in index.iterfind(".//{*}sheet")}
        link = {key.rpartition("}")[2]: value for key, value in sheets[title].items()}["id"]
        target = {one.get("Id"): one.attrib["Target"] for one in links}[link]
        xml = self._archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))
        if not _DOUBTFUL_FORMULA.search(xml):
            return
        # A program that cannot calculate may save 0 for each formula, and ask for a calculation.
        flags = [settings.get("fullCalcOnLoad") for settings in index.iterfind("{*}calcPr")]
        is_uncalculated = flags in (["1"], ["true"])
        line = 0
        for _, row in ElementTree.iterparse(io.BytesIO(xml)):
            if row.tag.endswith("}row"):
                line, prefix = int(row.get("r", line + 1)), row.tag.removesuffix("row")
                for place, cell in enumerate(row):
                    if cell.find(f"{prefix}f") is None:
                        continue
                    value = cell.findtext(f"{prefix}v")
                    is_saved = value or (value == "" and cell.get("t") == "str")
                    if not is_saved or (is_uncalculated and value in ("", "0")):
                        name = cell.get("r")
                        yield _addresses().xl_cell_to_rowcol(name) if name else (line - 1, place)
                row.clear()


def _addresses() -> Any:
    """The module that converts between cells such as C7 and their rows and columns."""
    with needing_excel("XlsxWriter"):
        from xlsxwriter import utility
    return utility


@contextmanager
def _refusing_damage(*more: type[Exception]) -> Iterator[None]:
    damage = zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, KeyError, ValueError
    causes: tuple[type[Exception], ...] = (*damage, RuntimeError, *more)
    try:
        yield
    except causes as error:
        raise InputError(
            f"this workbook cannot be read ({error}): open it in a spreadsheet program, delete any "
            "stray cells far from the table, and save it again as .xlsx"
        ) from None


def _is_rounded(value: object) -> bool:
    """Whether this is a whole number that a double cannot tell from its neighbours."""
    return isinstance(value, float) and abs(value) >= 2**53 and float(cell_text(value)) != value


def _fill_down(table: list[list[Any]], merge: Merge) -> bool:
    """Copy a merged cell to each row that it spans and that is not empty. Say if it has a value."""
    spanned = [row for row in table[merge.top : merge.bottom + 1] if merge.left < len(row)]
    if not spanned or spanned[0][merge.left] == "":
        return False
    for row in spanned[1:]:
        if row.count("") < len(row):
            row[merge.left] = spanned[0][merge.left]
    return True


def _forbid(faults: list[Fault]) -> None:
    if faults:
        row, column, cause = min(faults)
        raise InputError(f"cell {_addresses().xl_rowcol_to_cell(row, column)} {cause}")
