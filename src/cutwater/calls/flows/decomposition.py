"""Splits flows into paths and cycles, which list nodes as the user knows them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.engine.flow.arc_list import ArcList, net_inflow
from cutwater.engine.flow.decomposition import split
from cutwater.engine.solution import min_cut
from cutwater.exact.amounts import Amounts, Number, has_fractions, narrowest
from cutwater.exact.claims import exact_amounts
from cutwater.exact.combining import added, in_common
from cutwater.kernels.searches.paths import cut_up
from cutwater.model.arcs import Arcs
from cutwater.results import Array, collector_paused

Walks = list[tuple[list[Any], Number]]  # The nodes and the amount of each path or cycle.


def paths_of(network: Arcs, graph: ArcList, flows: Claimed, kind: type) -> Walks:
    """Split an acyclic flow into paths, without the nodes that ``graph`` adds to the network."""
    nodes, listed_ends, units = split(graph, flows)
    ends = np.array(listed_ends, np.intp)
    if len(graph.role) > network.nodes:
        is_added = nodes >= network.nodes
        nodes, ends = nodes[~is_added], ends - np.searchsorted(np.flatnonzero(is_added), ends)
    amounts = Amounts(np.array(units, object), flows.denominator, kind)
    return _as_given(network, nodes, ends, amounts)


class Decomposition:
    """Splits any flow, given as a number for each row, into paths and cycles.

    A new source feeds the senders, and the receivers drain into a new sink. With the given flows as
    capacities, an acyclic maximum flow gives the paths. The flow that is left over forms the
    cycles.
    """

    def __init__(self, network: Arcs, flows: Amounts) -> None:
        (flows,) = in_common([flows], as_floats=False)
        nodes = np.arange(network.nodes, dtype=np.int32)
        used = np.flatnonzero(flows.values)
        values = flows.values[used].astype(object)
        tails, heads = (ends[used * network.per_row] for ends in (network.tails, network.heads))
        tails, heads = np.where(values < 0, (heads, tails), (tails, heads))
        gains = net_inflow(network.nodes, tails, heads, abs(values))
        senders, receivers = nodes[gains < 0], nodes[gains > 0]
        ends = np.append(senders, receivers)
        inner = ArcList(tails, heads, np.zeros(len(nodes), np.uint8))
        self.graph = inner.with_terminals(ends, gains[ends] < 0)
        values = abs(np.concatenate((values, gains[ends])))
        values = values if has_fractions(values) else narrowest(values)
        self.network, self.flows = network, replace(flows, values=values)
        self.delivered = min_cut(self.graph, self.flows, "auto").flows

    def paths(self) -> Walks:
        return paths_of(self.network, self.graph, self.delivered, self.flows.kind)

    def cycles(self) -> Walks:
        rest = added(self.flows, exact_amounts(self.delivered, self.flows.kind), -1)
        used = np.flatnonzero(rest.values)
        tails, heads, _ = self.graph.picked(used)
        nodes, ends, units = _take_cycles(
            tails.tolist(), heads.tolist(), rest.values[used].tolist()
        )
        amounts = replace(rest, values=np.array(units, object))
        return _as_given(self.network, np.array(nodes, np.int32), np.array(ends, np.intp), amounts)


def _take_cycles(
    tails: list[int], heads: list[int], flows: list[Any]
) -> tuple[list[int], list[int], list[Any]]:
    """Split a circulation into cycles, changing ``flows`` in place.

    Returns the nodes of all cycles end to end, the index at which each ends, and their amounts.
    """
    leaving: dict[int, list[int]] = {}  # The arcs that still carry flow. A walk takes the last.
    for arc, tail in enumerate(tails):
        leaving.setdefault(tail, []).append(arc)
    nodes, ends, amounts = [], [], []
    for node in sorted(leaving):
        walk: dict[int, int] = {}  # The nodes on it, in order, and the arc that leaves each.
        while leaving[node]:
            walk[node] = leaving[node][-1]
            node = heads[walk[node]]
            cycle: list[int] = []
            while node in walk:
                cycle.append(walk.popitem()[1])
            if cycle:
                amounts.append(min(flows[arc] for arc in cycle))
                nodes += [node, *(heads[arc] for arc in reversed(cycle))]
                ends.append(len(nodes))
            for arc in cycle:
                flows[arc] -= amounts[-1]
                if not flows[arc]:
                    leaving[tails[arc]].pop()
    return nodes, ends, amounts


def _as_given(network: Arcs, nodes: Array, ends: Array, amounts: Amounts) -> Walks:
    """Convert paths or cycles to a list of (nodes, amount), with the user's names and numbers.

    ``nodes`` holds all of them end to end, and ``ends`` has the index at which each ends.
    """
    with collector_paused():
        listed = cut_up(network.node_names.tolist(), nodes, ends)
        return list(zip(listed, amounts.numbers().tolist(), strict=True))
