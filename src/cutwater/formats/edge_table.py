"""Reads a CSV table of edges between named nodes."""

import unicodedata

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.formats.network_file import NetworkFile
from cutwater.formats.spreadsheet import Row, Sheet, read_numbers, read_sheet
from cutwater.formats.text import decode, line_error
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.networks.arcs import Arcs
from cutwater.networks.edges import EDGE, meaning, require_order
from cutwater.networks.names import Names, number_names
from cutwater.results import Array

_PLAINEST = ("from", "to", "source", "target", "tail", "head", "u", "v", "capacity")


def read_edge_table(
    data: bytes, sources: list[str], sinks: list[str], undirected: bool, labels: str | None
) -> NetworkFile:
    """``labels`` is as for a table of weights."""
    sheet = read_sheet(_composed(decode(data)), lambda cells: _places(cells) is not None)
    sheet = _by_headings(sheet) or _without_labels(sheet, labels)
    require_at_most(len(sheet.lines), MAX_ARCS, "arcs")
    for part, column in zip(EDGE, sheet.columns, strict=True):
        if not all(column):
            raise line_error(sheet.lines[column.index("")], f"the {part} is empty")
    ends, names = number_names(sheet.columns[:2])
    _forbid_skipped_edges(sheet.above[: -1 if labels in ("columns", "both") else None], names)
    _require_order(sheet)
    _forbid_doubtful_names(sheet, ends, names)
    capacities = read_numbers(sheet.columns[2], sheet.delimiter, sheet.lines.__getitem__)
    if (negative := capacities.first_negative()) is not None:
        raise line_error(sheet.lines[negative], "a capacity cannot be negative")
    arcs = Arcs(ends[0], ends[1], capacities, len(names), names)
    sources, sinks = ([_composed(name).strip() for name in given] for given in (sources, sinks))
    return NetworkFile.of(arcs, sources, sinks, len(names), undirected)


def _composed(text: str) -> str:
    """An accented letter, or a space, can be spelt in two ways."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _headings(sheet: Sheet) -> list[str]:
    cells = sheet.above[-1].cells if sheet.above else []
    return cells if len(cells) >= 3 and all(cells[1:]) else []


def _without_labels(sheet: Sheet, labels: str | None) -> Sheet:
    first, width = sheet.first_row(), len(sheet.columns)
    headings = _headings(sheet)
    if labels in ("columns", "both") and not headings:
        sheet = sheet.without_first_row()
    elif labels is None and not headings and first.cells[-3:] == ["0", "1", "2"]:
        if first.cells[0]:
            raise line_error(
                first.line,
                "0, 1, 2 could be headings or an edge: pass --labels columns if they are "
                "headings, or --labels none if they are an edge",
            )
        sheet, headings = sheet.without_first_row(), first.cells
    indexed = width == len(headings) == 4 and not headings[0]
    if labels in ("rows", "both") or (labels is None and indexed):
        sheet = sheet._replace(columns=sheet.columns[1:])
    if len(sheet.columns) != 3:
        hint = ": head just three from, to and capacity, or pass --labels rows" * (width > 3)
        cause = (
            f"an edge is three cells, tail, head and capacity, but here are {len(sheet.columns)}"
        )
        raise line_error(sheet.lines[0], cause + hint)
    return sheet


def _places(headings: list[str]) -> list[int] | None:
    """Where usual headings put the three parts. Among more columns, they must be the plainest."""
    named = [(place, heading.strip().lower()) for place, heading in enumerate(headings)]
    others = sum(bool(heading) for _, heading in named) > len(EDGE)
    found = [
        [
            place
            for place, heading in named
            if meaning(heading) == part and (heading in _PLAINEST or not others)
        ]
        for part in EDGE
    ]
    return [place for (place,) in found] if all(len(places) == 1 for places in found) else None


def _by_headings(sheet: Sheet) -> Sheet | None:
    headings = _headings(sheet)
    if len(headings) != len(sheet.columns) or not (places := _places(headings)):
        return None
    return sheet._replace(
        above=[*sheet.above[:-1], Row(sheet.above[-1].line, [headings[place] for place in places])],
        columns=[sheet.columns[place] for place in places],
    )


def _require_order(sheet: Sheet) -> None:
    if headings := _headings(sheet):
        try:
            require_order(headings[-3:])
        except InputError as error:
            raise line_error(sheet.above[-1].line, str(error)) from None


def _forbid_skipped_edges(skipped: list[Row], names: Names) -> None:
    for line, cells in skipped:
        known = [cell for cell in cells[:2] if names.number(cell) is not None]
        if known and not (len(cells) == 3 and meaning(cells[2])):
            raise line_error(
                line,
                f"this row names the node {shown(known[0])} but has no capacity: "
                "give it one, or pass --labels columns if these are headings",
            )


def _forbid_doubtful_names(sheet: Sheet, ends: Array, names: Names) -> None:
    listed = names.listed.tolist()
    joined = "\n".join(listed) + "\n"
    for number, name in enumerate(listed) if "\ufffd" in joined or ".0\n" in joined else ():
        twin = name.removesuffix(".0")
        if "\ufffd" in name:
            cause = f"the name {shown(name)} cannot be read"
        elif twin != name and twin.isdecimal() and names.number(twin) is not None:
            cause = f"{shown(name)} and {shown(twin)} could be one node or two: write them alike"
        else:
            continue
        raise line_error(sheet.lines[int(np.argmax((ends == number).any(axis=0)))], cause)
