"""Reads a CSV table of edges between named nodes."""

import re

import numpy as np

from cutwater.errors import shown
from cutwater.formats.cells import cleaned
from cutwater.formats.columns import forbid, read_columns, read_ends, require_filled
from cutwater.formats.headed_table import HeadedTable
from cutwater.formats.network_file import NetworkFile
from cutwater.formats.roles import Sheet, give_roles
from cutwater.inputs.headings import CAPACITY, COST, HEAD, LOWER, TAIL, Role
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.model.arcs import Arcs
from cutwater.model.names import Names
from cutwater.results import Array


def read_edge_table(
    table: HeadedTable, sources: list[str], sinks: list[str], undirected: bool
) -> NetworkFile:
    """Read a maximum-flow problem. The only cost that bears on it is one that forbids its edge."""
    arcs, sheet = _read_arcs(give_roles(table, None, [CAPACITY]), CAPACITY)
    sources, sinks = (list(map(cleaned, given)) for given in (sources, sinks))
    return NetworkFile.of(arcs, sources, sinks, arcs.nodes, undirected, sheet)


def read_lanes(table: HeadedTable, sites: HeadedTable) -> tuple[Arcs, Sheet]:
    """Read the edges of a minimum-cost problem. An empty capacity means no limit."""
    return _read_arcs(give_roles(table, sites, [COST]), COST)


def _read_arcs(sheet: Sheet, needed: Role) -> tuple[Arcs, Sheet]:
    require_at_most(len(sheet.table.lines), MAX_ARCS, "arcs")
    for role, what in ((TAIL, "tail"), (HEAD, "head"), (needed, needed.headings[0])):
        require_filled(sheet, role, what)
    ends, names = read_ends(sheet)
    sheet.table.forbid_skipped_data(sheet.places, sheet.parts, names)
    _forbid_doubtful_names(sheet, ends, names)
    sheet, amounts = read_columns(sheet, only_infinities={COST} - {needed})
    capacities = amounts[CAPACITY]
    if LOWER not in amounts:
        is_negative = (capacities.values < 0) | capacities.is_infinite(-1)
        forbid(sheet, is_negative, "a capacity cannot be negative; for no limit, write inf")
    arcs = Arcs(ends[0], ends[1], capacities, len(names), names).with_lookalikes()
    return arcs.with_costs(amounts.get(LOWER), amounts.get(COST)), sheet


def _forbid_doubtful_names(sheet: Sheet, ends: Array, names: Names) -> None:
    listed = names.listed.tolist()
    joined = "\n".join(listed) + "\n"
    may_be_doubtful = any(sign in joined for sign in ("\ufffd", ".0\n", ".0,"))
    for number, name in enumerate(listed) if may_be_doubtful else ():
        twin = re.sub(r"(?<![^,])(\d+)\.0(?![^,])", r"\1", name)  # In any part of the name.
        if "\ufffd" in name:
            cause = f"the name {shown(name)} cannot be read"
        elif twin != name and names.number(twin) is not None:
            cause = f"{shown(name)} and {shown(twin)} could be one node or two: write them alike"
        else:
            continue
        forbid(sheet, np.any(ends == number, axis=0), cause)
