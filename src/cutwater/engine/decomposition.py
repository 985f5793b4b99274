"""From a pseudoflow to a flow without cycles, and from that to paths."""

from itertools import pairwise
from typing import Any

import numpy as np

from cutwater.engine.arc_list import ArcList, net_inflow
from cutwater.kernels.searches.acyclic import cancel_cycles, return_deficits, return_excess
from cutwater.kernels.searches.paths import split_into_paths
from cutwater.kernels.topologies.neighbours import INNER, SOURCE, group
from cutwater.results import Array, collector_paused

_ITEMS_AT_ONCE = 1 << 16  # Few enough to stay in cache, and to let Ctrl-C in between.


def settle(arcs: ArcList, flows: Array, supplies: Array | None = None) -> Array:
    """Make a pseudoflow a flow without cycles, in place. Earlier arcs give up flow first.

    Nodes that have ``supplies`` of their own may keep some of that excess or deficit.
    Returns the nodes in an order in which all flow goes forward.
    """
    used, nodes = np.flatnonzero(flows), len(arcs.role)
    tails, heads, amounts = arcs.tails[used], arcs.heads[used], flows[used]
    entering = group(nodes, heads, np.arange(len(used), dtype=np.int32))
    order = cancel_cycles(entering, tails, amounts, nodes)
    excess = net_inflow(nodes, tails, heads, amounts)
    excess[arcs.role != INNER] = 0
    if supplies is not None:
        excess += np.maximum(supplies, 0)
    if excess.min(initial=0) < 0:
        return_deficits(entering, tails, amounts, excess, order)
    if supplies is not None:
        excess += np.minimum(supplies, 0)
    return_excess(entering, tails, amounts, excess, order)
    flows[used] = amounts
    return np.asarray(order)


def split(graph: ArcList, flows: Array) -> tuple[Array, list[int], list[int]]:
    """The arcs of paths that add up to a settled flow, where each path ends, and its amount.

    Paths come in the order of their first arcs.
    """
    used, nodes = np.flatnonzero(flows), len(graph.role)
    tails, indices = graph.tails[used], np.arange(len(used), dtype=np.int32)
    first_arcs = indices[graph.role[tails] == SOURCE]
    walk, ends, amounts = split_into_paths(
        group(nodes, tails, indices), graph.heads[used], flows[used], first_arcs, nodes
    )
    return used[walk], ends, amounts


def cut_up(items: Array, picks: Array, ends: Array) -> list[list[Any]]:
    """``items[picks]`` as lists that end at ``ends``, and that share the items' objects."""
    lists: list[list[Any]] = []
    done = 0
    with collector_paused():
        while len(lists) < len(ends):
            last = max(int(np.searchsorted(ends, done + _ITEMS_AT_ONCE)), len(lists) + 1)
            bounds = [0, *(ends[len(lists) : last] - done).tolist()]
            block = items[picks[done : done + bounds[-1]]].tolist()
            lists += [block[start:end] for start, end in pairwise(bounds)]
            done += bounds[-1]
    return lists
