"""Each peer takes arcs, converts them to the arrays that it wants, and returns what to time.

That call returns the value of the flow. With ``cut``, it also reads the source side.
"""

import itertools
from functools import partial

import igraph
import maxflow
import numpy as np
import thinhpf
from ortools.graph.python.max_flow import SimpleMaxFlow
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_bipartite_matching, maximum_flow

from benchmarks.timing import best_time, in_child

_ENOUGH_FOR_SMALL = 0.2  # Seconds, for 20,000 nodes. A linear method takes far less.


def _thinhpf(label_order, root_order, arcs, cut):
    if not arcs.fits_32_bits():
        return None
    ends = arcs.tails.astype(np.uint32), arcs.heads.astype(np.uint32)
    capacities = arcs.capacities.astype(np.int32)

    def solve():
        graph = thinhpf.hpf(arcs.nodes, len(capacities), "int32", label_order, root_order)
        graph.add_node(arcs.nodes)
        graph.set_source(arcs.source)
        graph.set_sink(arcs.sink)
        graph.add_edges(*ends, capacities)
        graph.mincut()
        if cut:  # It has no call for all nodes at once.
            list(map(graph.what_label, range(arcs.nodes)))
        return graph.compute_maxflow()

    return solve


def paired_edges(arcs):
    """The inner arcs as edges with a capacity each way, in the order of their first arcs."""
    tails, heads, capacities = (column[arcs.inner()] for column in arcs[1:4])
    tails, heads = tails.astype(np.int64), heads.astype(np.int64)
    pairs = np.minimum(tails, heads) * arcs.nodes + np.maximum(tails, heads)
    _, first, edge = np.unique(pairs, return_index=True, return_inverse=True)
    both_ways = np.zeros((2, len(first)), capacities.dtype)
    np.add.at(both_ways, ((tails != tails[first][edge]).astype(int), edge), capacities)
    order = np.argsort(first)
    return tails[first[order]], heads[first[order]], *both_ways[:, order]


def _pymaxflow(arcs, cut):
    edges = paired_edges(arcs)
    kind = maxflow.GraphFloat if arcs.capacities.dtype == float else maxflow.GraphInt
    supply, demand = np.zeros((2, arcs.nodes), arcs.capacities.dtype)
    np.add.at(supply, arcs.heads, arcs.capacities * (arcs.tails == arcs.source))
    np.add.at(demand, arcs.tails, arcs.capacities * (arcs.heads == arcs.sink))

    def solve():
        graph = kind(arcs.source, len(edges[0]))
        nodes = graph.add_nodes(arcs.source)
        graph.add_edges(*edges)
        graph.add_grid_tedges(nodes, supply[:-2], demand[:-2])
        value = graph.maxflow()
        if cut:
            graph.get_grid_segments(nodes)
        return value + supply[arcs.sink]

    return solve


def _ortools(arcs, cut):
    columns = (
        arcs.tails.astype(np.int32),
        arcs.heads.astype(np.int32),
        arcs.capacities.astype(np.int64),
    )

    def solve():
        graph = SimpleMaxFlow()
        graph.add_arcs_with_capacity(*columns)
        graph.solve(arcs.source, arcs.sink)
        if cut:
            graph.get_source_side_min_cut()
        return graph.optimal_flow()

    return solve


def _igraph(arcs, cut):
    edges, capacities = np.column_stack((arcs.tails, arcs.heads)), arcs.capacities.tolist()

    def solve():
        graph, problem = igraph.Graph(arcs.nodes, edges, directed=True), (arcs.source, arcs.sink)
        if cut:
            return graph.st_mincut(*problem, capacities).value
        return graph.maxflow_value(*problem, capacities)

    return solve


def _scipy_flow(arcs, cut):
    if not arcs.fits_32_bits():
        return None
    capacities, tails, heads = (
        column.astype(np.int32) for column in (arcs.capacities, arcs.tails, arcs.heads)
    )

    def solve():
        matrix = csr_array((capacities, (tails, heads)), (arcs.nodes, arcs.nodes))
        flow = maximum_flow(matrix, arcs.source, arcs.sink)
        if cut:
            breadth_first_order(matrix - flow.flow, arcs.source)
        return flow.flow_value

    return solve


def _rows_and_cols(arcs):
    inner = arcs.inner()
    return [np.unique(ends[inner], return_inverse=True)[1].astype(np.int32) for ends in arcs[1:3]]


def biadjacency(arcs):
    rows, cols = _rows_and_cols(arcs)
    return csr_array((np.ones(len(rows), np.int8), (rows, cols)))


def _scipy_matching(arcs, cut):
    if not arcs.is_matching or cut:
        return None
    rows, cols = _rows_and_cols(arcs)
    entries = np.ones(len(rows), np.int8), (rows, cols)

    def solve():
        matrix = csr_array(entries) if arcs.matrix is None else arcs.matrix
        return np.count_nonzero(maximum_bipartite_matching(matrix) >= 0)

    return solve


PEERS = {
    "SciPy matching": _scipy_matching,
    "PyMaxflow": _pymaxflow,
    **{
        f"thinhpf {labels} {roots}": partial(_thinhpf, labels, roots)
        for labels, roots in itertools.product(("hf", "lf"), ("lifo", "fifo"))
    },
    "OR-Tools": _ortools,
    "SciPy": _scipy_flow,
    "igraph": _igraph,
}


def fastest_peer(arcs, expected, patience, cut=False, give_up=False):
    """The least time and its peer. A peer is stopped once it is well behind the leader.

    Until one has finished, each gets ``patience`` seconds, and then more and more. With
    ``give_up`` there is only one such round, and the answer is None if no peer finishes in it.
    """
    times = {}
    while not times:
        for name, prepare in PEERS.items():
            limit = min([1.5 * seconds + 0.05 for seconds in times.values()], default=patience)

            def measure(prepare=prepare, limit=limit):
                solve = prepare(arcs, cut)
                return solve and best_time(solve, limit=limit)

            if outcome := in_child(measure):
                times[name], value = outcome
                assert value == expected, f"{name} finds {value}, and cutwater {expected}"
        if give_up and not times:
            return None
        patience *= 8
    return min((seconds, name) for name, seconds in times.items())


def linear_peer(small, large):
    """A peer that takes at most 15 times as long on a network ten times as large, if any does."""

    def seconds(prepare, arcs, limit):
        solve = prepare(arcs, False)
        return solve and best_time(solve, 3, limit)[0]

    for name, prepare in PEERS.items():
        first = in_child(partial(seconds, prepare, small, _ENOUGH_FOR_SMALL))
        if first and in_child(partial(seconds, prepare, large, 15 * first)):
            return name
    return None


def solved_by_ortools(tails, heads, capacities, costs, supplies):
    """OR-Tools' solver after it has found a cheapest flow, and its numbers for the arcs."""
    solver = SimpleMinCostFlow()
    arcs = solver.add_arcs_with_capacity_and_unit_cost(tails, heads, capacities, costs)
    solver.set_nodes_supplies(np.arange(len(supplies)), supplies)
    assert solver.solve() == solver.OPTIMAL
    return solver, arcs


def whole_costs(table):
    """OR-Tools takes only integers, so floats are rounded to a billionth."""
    return (np.rint(table * 1e9) if table.dtype == float else table).astype(np.int64).ravel()
