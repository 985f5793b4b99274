"""Writes a flow as a CSV file: the rows of the input, with one more column."""

import codecs
import csv
import io
import re

from cutwater.exact.amounts import Amounts, number_text
from cutwater.formats.columns import FORMULA
from cutwater.formats.spreadsheet import Sheet
from cutwater.inputs.arcs import Arcs
from cutwater.inputs.headings import meaning

_NUMBER = re.compile(r"[+-] ?[$€£¥₹]? ?\d[\d.,' ]*(?:e[+-]?\d+)? ?[$€£¥₹]?", re.I)


def write_plan(arcs: Arcs, sheet: Sheet | None, flows: Amounts) -> bytes:
    """With the separator and the decimal mark of the ``sheet``, so that its program opens it."""
    numbers = flows.numbers().tolist()
    written = list(map(str if flows.kind is int else number_text, numbers))
    if sheet is None:
        assert arcs.names is not None
        ends = (arcs.names.listed[nodes[:: arcs.per_row]] for nodes in (arcs.tails, arcs.heads))
        table, delimiter = (
            list(zip(("from", "to"), (e.astype(str).tolist() for e in ends), strict=True)),
            ",",
        )
    else:
        table = list(zip(sheet.above[-1].cells, sheet.columns, strict=True))
        delimiter = sheet.delimiter.replace(" ", ",")
        if flows.kind is not int and _has_decimal_commas(table, delimiter):
            written = [number.replace(".", ",") for number in written]
    table = [(heading, cells) for heading, cells in table if heading.lower() != "flow"]
    columns = [_as_text([heading, *cells]) for heading, cells in (*table, ("flow", written))]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(zip(*columns, strict=True))
    text = file.getvalue()
    # Without this mark, Excel reads other characters wrongly.
    return text.encode() if text.isascii() else codecs.BOM_UTF8 + text.encode()


def _has_decimal_commas(table: list[tuple[str, list[str]]], delimiter: str) -> bool:
    """Three digits after a mark may be thousands, so those tell nothing."""
    numeric = (cells for heading, cells in table if meaning(heading) not in (None, "tail", "head"))
    found = re.search(r"([.,])(?:\d{1,2}|\d{4,})\b", "\n".join(map("\n".join, numeric)))
    return found[1] == "," if found else delimiter == ";"


def _as_text(cells: list[str]) -> list[str]:
    """An apostrophe keeps a spreadsheet from taking a cell for a formula."""
    if not re.search(f"\n{FORMULA}", "\n" + "\n".join(cells)):
        return cells
    is_formula = re.compile(FORMULA).match
    return [
        f"'{cell}" if is_formula(cell) and not _NUMBER.fullmatch(cell) else cell for cell in cells
    ]
