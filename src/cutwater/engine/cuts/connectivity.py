"""Finds global minimum cuts and cut trees, by one local flow for each node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cutwater.certificates import Edges, Flows
from cutwater.engine.flow.arc_list import forest_of
from cutwater.engine.flow.sampling import shuffled
from cutwater.kernels.solvers.gomory_hu import GomoryHu
from cutwater.kernels.solvers.growing_sink import FlowRecorder, GrowingSink, WeakestSide
from cutwater.kernels.solvers.local_flow import LocalFlow
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.edge_graph import EdgeGraph
from cutwater.results import Array

# Nodes are first taken in breadth-first order, which needs a few steps for each edge unless many
# flows are long. After this many steps for each edge, the remaining nodes are taken in an evenly
# spread order.
_BUDGET = 50
# A node with this many times the mean number of edges comes first. Searches stop at a sink, so
# they then never scan its edges.
_HUB = 16


class Tree(NamedTuple):
    """Each node's parent, and the capacity of the edge to it. The root is its own parent."""

    parents: Array
    capacities: Array


class WeakestCut(NamedTuple):
    value: Any
    side: Array


def edge_counts(edges: Edges) -> Array:
    """How many edges each node has."""
    tails, heads = (np.bincount(ends, minlength=edges.nodes) for ends in (edges.tails, edges.heads))
    return tails + heads


def weakest_cut(edges: Edges) -> WeakestCut:
    """Find a global minimum cut.

    One search covers the sides that leave out the first node. In a directed network, a second
    search, on the reversed edges, covers the sides that hold it.
    """
    order = _near_first(edges)
    one = _weakest_without_first(edges, order)
    if edges.backward is edges.forward:
        return one
    other = _weakest_without_first(edges.turned(), order)
    return one if one.value <= other.value else other._replace(side=~other.side)


def _weakest_without_first(edges: Edges, order: Array) -> WeakestCut:
    """Find the least cut among the sides that are a single node or leave out ``order[0]``."""
    search = WeakestSide(EdgeGraph(*edges), order[:1])
    for _ in _runs(search, edges, order[1:]):
        pass
    (value, nodes), side = search.cut(), np.zeros(edges.nodes, bool)
    side[nodes] = True
    return WeakestCut(value, side)


def joining_flows(edges: Edges, sinks: Array, sources: Array, values: Array) -> Iterator[Flows]:
    """Yield the flows that ``proofs.connectivity.check_joined`` checks.

    The sources take turns in order of falling value. Each sends its value to the sinks and the
    earlier sources.
    """
    supplies, is_source = np.zeros(edges.nodes, edges.forward.dtype), np.zeros(edges.nodes, bool)
    supplies[sources], is_source[sources] = values, True
    graph, order = EdgeGraph(*edges), _near_first(edges)
    recorder, edge_of = FlowRecorder(graph, sinks, supplies), graph.edges_of_slots()
    for senders in _runs(recorder, edges, order[is_source[order]], supplies):
        counts, slots, residuals = recorder.changes(len(senders))
        is_back = edge_of[slots] < 0
        used = np.where(is_back, ~edge_of[slots], edge_of[slots])
        room = np.where(is_back, edges.backward[used], edges.forward[used])
        yield Flows(senders, counts, used, np.where(is_back, -1, 1) * (room - residuals))


def _near_first(edges: Edges) -> Array:
    """All nodes: the hubs, and then the others in breadth-first order."""
    children = forest_of(*edges[:3], np.arange(len(edges.tails)))[0]
    is_root = np.ones(edges.nodes, bool)
    is_root[children] = False
    return _hubs_first(edges, np.append(np.flatnonzero(is_root), children).astype(np.int32))


def _hubs_first(edges: Edges, order: Array) -> Array:
    is_hub = edge_counts(edges)[order] > _HUB * 2 * len(edges.tails) / edges.nodes
    return np.concatenate((order[is_hub], order[~is_hub]))


def _runs(
    sink: GrowingSink, edges: Edges, order: Array, supplies: Array | None = None
) -> Iterator[Array]:
    """Send flow from each node, largest supply first. Yields the nodes of each kernel call."""
    for steps in (StepCounter(_BUDGET * len(edges.tails)), StepCounter()):
        if supplies is not None:
            order = order[np.argsort(-supplies[order], kind="stable")]
        while len(order) and not steps.is_spent():
            done = sink.run(order, steps)
            yield order[:done]
            order = order[done:]
        if not len(order):
            return
        order = _hubs_first(edges, order[shuffled(len(order))])


def gomory_hu(edges: Edges) -> Tree:
    """A cut tree of undirected edges."""
    graph = EdgeGraph(*edges, spare=2 * edges.nodes)
    ones, others, values = GomoryHu(graph).tree(shuffled(edges.nodes))
    children, via = forest_of(edges.nodes, ones, others, np.arange(len(ones)))
    tree = Tree(np.zeros(edges.nodes, np.int32), np.zeros(edges.nodes, edges.forward.dtype))
    tree.parents[children] = np.where(ones[via] == children, others[via], ones[via])
    tree.capacities[children] = values[via]
    return tree


def gomory_hu_in_order(edges: Edges) -> Tree:
    """Build a cut tree by Gusfield's method, which is slower than ``gomory_hu``.

    Nodes are taken in order of number, and each gets the largest side of its minimum cut. Those two
    rules determine the tree uniquely.
    """
    graph = EdgeGraph(*edges)
    degree, flow = graph.degrees().numbers(edges.nodes).tolist(), LocalFlow(graph)
    parents, capacities = (
        np.zeros(edges.nodes, np.int32),
        np.zeros(edges.nodes, edges.forward.dtype),
    )
    for node in range(1, edges.nodes):
        other, side = parents.item(node), np.ones(edges.nodes, bool)
        capacities[node] = flow.flow_between(other, node, degree[other] + 1)
        side[flow.reached()] = False
        above = parents.item(other)
        parents[side & (parents == other)], parents[node] = node, other
        if side[above]:
            parents[node], parents[other] = above, node
            capacities[node], capacities[other] = capacities[other], capacities[node]
    return Tree(parents, capacities)
