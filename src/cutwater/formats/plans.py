"""Writes a flow as a CSV file: the rows of the input, with one more column."""

import codecs
import re
from itertools import chain

from cutwater.calls.flows.frames import displaced_flows
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, number_text
from cutwater.formats.cells import FORMULA, cleaned, unquoted
from cutwater.formats.columns import CURRENCIES
from cutwater.formats.notation import read_numbers
from cutwater.formats.roles import Sheet
from cutwater.model.arcs import Arcs

_SIGN = f" *[{CURRENCIES}]? *"
_NUMBER = re.compile(rf"[+-]{_SIGN}(?:\d[\d.,'\s]*(?:e[+-]?\d+|/\d+)?)?{_SIGN}", re.I)


def write_plan(arcs: Arcs, sheet: Sheet | None, flows: Amounts) -> bytes:
    """Write the flows as CSV, with the same separator and decimal mark as the input ``sheet``."""
    written = list(map(str if flows.kind is int else number_text, flows.numbers().tolist()))
    if sheet is None:
        assert arcs.names is not None
        delimiter, headings = ",", ["from", "to"]
        ends = (arcs.names.of(nodes[:: arcs.per_row]) for nodes in (arcs.tails, arcs.heads))
        columns = [list(map(str, names)) for names in ends]
    else:
        table = sheet.table
        delimiter, kept = table.rows.delimiter.replace(" ", ","), kept_headings(arcs, sheet, flows)
        headings = list(kept.values())
        originals = map(table.original_cells, kept)
        columns = [
            cells.changed(lambda texts: _escaped(delimiter, unquoted(texts))) for cells in originals
        ]
        if flows.kind is not int and sheet.decimal_mark == ",":
            written = _escaped(delimiter, [number.replace(".", ",") for number in written])
    rows = chain([_escaped(delimiter, [*headings, "flow"])], zip(*columns, written, strict=True))
    text = "\r\n".join(map(delimiter.join, rows)) + "\r\n"
    # Other code pages are read as this one too, so only the same bytes keep their text.
    if sheet is not None and sheet.table.rows.encoding == "cp1252":
        return text.encode("cp1252")
    # Without this mark, Excel reads other characters wrongly.
    return text.encode() if text.isascii() else codecs.BOM_UTF8 + text.encode()


def written_headings(sheet: Sheet) -> list[str]:
    """The headings as the file wrote them. If it has none, they say what each column holds."""
    table = sheet.table
    usual = {place: role.headings[0] for role, place in sheet.places.items()}
    if max(table.key_widths) > 1:  # No heading on the list can stand for a part of a name.
        usual |= {at: f"column {at + 1}" for some in sheet.parts.values() for at in some}
    return table.originals or [usual.get(at, "") for at in range(len(table.columns))]


def kept_headings(arcs: Arcs, sheet: Sheet, flows: Amounts) -> dict[int, str]:
    """The heading to write for each column of the sheet, except one that the flows replace."""
    table, headings = sheet.table, written_headings(sheet)
    taken = {*sheet.places.values(), *chain.from_iterable(sheet.parts.values())}

    def read(at: int) -> Amounts | None:
        texts, places = table.columns[at].distinct()
        if at in taken or not all(texts):
            return None
        return read_numbers(texts, sheet.decimal_mark, lambda _, cause: InputError(cause))[places]

    moved = displaced_flows(list(map(cleaned, headings)), read, arcs, flows)
    return {at: new for at, old in enumerate(headings) if (new := moved.get(at, old)) is not None}


def _escaped(delimiter: str, texts: list[str]) -> list[str]:
    """Make texts safe as CSV cells.

    A text that a spreadsheet would take for a formula gets an apostrophe in front. A text with any
    separator is quoted, as the spreadsheet may be set to split at a different one.
    """
    whole = "\0".join(["", *texts, ""])
    if re.search(rf"\0(?!-[\d.,]+\0){FORMULA}", whole):
        is_formula = re.compile(FORMULA).match
        texts = [f"'{t}" if is_formula(t) and not _NUMBER.fullmatch(t) else t for t in texts]
    is_special = re.compile(rf'[{delimiter};\t\r\n"]|,(?!\d)').search
    if any(mark in whole for mark in ',;|\t\r\n"'):
        texts = ['"{}"'.format(t.replace('"', '""')) if is_special(t) else t for t in texts]
    return texts
