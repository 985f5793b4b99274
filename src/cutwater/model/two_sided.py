"""Reads a network as a sparse table, in which each tail is a row and each head is a column."""

from typing import Any

import numpy as np

from cutwater.errors import InputError
from cutwater.inputs.headings import COST, role_of
from cutwater.inputs.labels import Labels
from cutwater.inputs.matrices import Entries
from cutwater.inputs.tables import has_headed_ends, headings_of
from cutwater.model.arcs import Arcs
from cutwater.model.bipartite import has_stated_sides, right_side
from cutwater.model.graphs import is_graph
from cutwater.model.network import Network, arcs_of, as_network_with_costs


def is_network(given: object) -> bool:
    """Whether these costs are a network, or a table whose headings say that it lists one."""
    if isinstance(given, Network) or is_graph(given):
        return True
    return has_headed_ends(given) and any(role_of(one, [COST]) for one in headings_of(given))


def read_two_sided(given: Any) -> tuple[Arcs, Entries, Labels]:
    """Return the arcs, the entries of the table, and its labels. An entry's value is its arc."""
    arcs = arcs_of(as_network_with_costs(given)).as_stated()
    if arcs.costs is None and len(arcs.tails):
        raise InputError("the network has no costs: give them with costs=... when you build it")
    if arcs.lower is not None or len(arcs.limited):
        raise InputError(
            "this call takes no lower bounds and no node capacities: use min_cost_flow, or build "
            "the network without them"
        )
    is_row, is_column = np.zeros((2, arcs.nodes), bool)
    is_row[arcs.tails] = is_column[arcs.heads] = True
    is_alone, used = ~is_row & ~is_column, np.arange(len(arcs.tails))
    is_stated = is_graph(given) and has_stated_sides(given)
    if is_alone.any() and not is_stated:
        raise InputError(
            f"{arcs.index.title(int(np.argmax(is_alone)))} has no arcs, so it could be a row or a "
            "column: remove it, or give it an arc of infinite cost"
        )
    if is_stated or (is_graph(given) and arcs.has_both_ways):
        assert arcs.names is not None
        is_right = right_side(given, arcs.tails, arcs.heads, arcs.names)
        if arcs.has_both_ways or not is_right[arcs.tails].any():
            is_row, is_column, used = ~is_right, is_right, used[~is_right[arcs.tails]]
        else:
            raise InputError("each arc must lead from a node whose attribute 'bipartite' is 0")
    elif arcs.is_two_way:
        raise InputError("the arcs must lead from rows to columns: build a directed network")
    rows, cols = (
        (np.cumsum(marks, dtype=np.int32) - 1)[ends[used]]
        for marks, ends in ((is_row, arcs.tails), (is_column, arcs.heads))
    )
    axes = arcs.node_names[is_row].tolist(), arcs.node_names[is_column].tolist()
    return arcs, Entries((len(axes[0]), len(axes[1])), rows, cols, used), Labels(axes)
