"""Reads a CSV table of what each node supplies, and of what may pass through it."""

from dataclasses import replace

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, infinities, zeros
from cutwater.exact.combining import added, with_changes
from cutwater.formats.columns import forbid, read_columns, require_filled
from cutwater.formats.headed_table import HeadedTable
from cutwater.formats.roles import Sheet, give_roles
from cutwater.formats.text import line_error
from cutwater.inputs.headings import CAPACITY, DEMAND, LEFTOVER_COSTS, NODE, SUPPLY, Role
from cutwater.model.arcs import Arcs
from cutwater.model.names import plain_name
from cutwater.results import Array

_NEGATIVE_DEMAND = (
    "a negative demand could be a demand or a supply: write each demand as a positive number, "
    "and each supply in a column headed supply"
)


def read_sites(
    table: HeadedTable, lanes: Sheet, arcs: Arcs
) -> tuple[Arcs, Amounts, dict[Role, Amounts], Sheet]:
    """The arcs with the nodes' capacities, each node's supply and costs, and the sheet."""
    assert arcs.names is not None
    widths = lanes.table.key_widths
    if table.key_widths != [max(widths)]:
        raise table.error(
            f"a node spans {max(widths)} column{'s' * (max(widths) > 1)} in the lanes, and "
            f"{table.key_widths[0]} here: pass --node once for each column of a site's name, in "
            "the same order as --tail and --head"
        )
    sheet = give_roles(table, lanes.table, [SUPPLY, DEMAND])
    require_filled(sheet, NODE, "node", min(widths))
    table.forbid_skipped_data(sheet.places, sheet.parts, arcs.names)
    sheet, found = read_columns(sheet, other_mark=lanes.decimal_mark)
    supplies, limits = zeros(len(table.lines)), found[CAPACITY]
    for role, sign in ((SUPPLY, 1), (DEMAND, -1)):
        if amounts := found.get(role):
            is_infinite = amounts.is_infinite() | amounts.is_infinite(-1)
            forbid(sheet, is_infinite, f"a {role.option} must be finite")
            if role is DEMAND:
                forbid(sheet, amounts.values < 0, _NEGATIVE_DEMAND)
            supplies = added(supplies, amounts, sign)
    forbid(sheet, (limits.values < 0) | limits.is_infinite(-1), "a capacity cannot be negative")
    matters = (supplies.values != 0) | ~limits.is_infinite()
    nodes = _numbers_of(table, list(sheet.names(NODE)), arcs, matters)
    _forbid_slips(arcs, nodes)
    finite = np.flatnonzero(~limits.is_infinite())
    limited = arcs.with_some_limits(nodes[finite], replace(limits[finite], infinite=None))
    costs, rows = {}, np.flatnonzero(supplies.values)
    for role in filter(found.__contains__, LEFTOVER_COSTS):
        forbid(sheet, found[role].is_infinite(-1), "a cost cannot be -inf: write a number, or inf")
        costs[role] = with_changes(infinities(arcs.nodes), nodes[rows], found[role][rows])
    return limited, with_changes(zeros(arcs.nodes), nodes[rows], supplies[rows]), costs, sheet


def is_dead_end(arcs: Arcs) -> Array:
    """Mark the nodes through which no flow can pass, as lanes only enter them or only leave."""
    counts = [np.bincount(ends, minlength=arcs.nodes) for ends in (arcs.tails, arcs.heads)]
    marks: Array = np.minimum(*counts) < arcs.per_row
    return marks


def _numbers_of(table: HeadedTable, names: list[str], arcs: Arcs, matters: Array) -> Array:
    """The node number of each site, or -1 for a site on no lane.

    A site on no lane is refused if it ``matters``: if it has a supply or a capacity.
    """
    assert arcs.names is not None
    seen, lines, unit = dict[str, int](), table.lines, "row" if table.rows.saved else "line"
    for name, line in zip(names, lines.tolist(), strict=True):
        if seen.setdefault(name, line) != line:
            raise line_error(
                line, f"{shown(name)} is on {unit} {seen[name]} too: give each node one row"
            )
    nodes = np.array(
        [-1 if (n := arcs.names.number(name)) is None else n for name in names], np.int32
    )
    if (is_lost := matters & (nodes < 0)).any():
        row = int(np.argmax(is_lost))
        raise line_error(
            lines[row],
            f"no lane starts or ends at {shown(names[row])}: spell it as the lanes do, or delete "
            "this row",
        )
    return nodes


def _forbid_slips(arcs: Arcs, sites: Array) -> None:
    """Refuse a dead end that is not a site and has nearly another node's name.

    Such a node can carry no flow, so its name is probably misspelt.
    """
    assert arcs.names is not None
    is_dead = is_dead_end(arcs)
    is_dead[sites[sites >= 0]] = False
    dead = {plain_name(name): name for name in arcs.names.of(is_dead)}
    for name in arcs.names.listed.tolist() if dead else ():
        if (twin := dead.get(plain_name(name), name)) != name:
            raise InputError(
                f"the lanes have both {shown(name)} and {shown(twin)}, which could be one node or "
                "two: spell them alike, or if they are two, give both a row in this file"
            )
