"""Each peer takes arcs, converts them to the arrays that it wants, and returns what to time."""

from typing import NamedTuple

import igraph
import maxflow
import numpy as np
import thinhpf
from ortools.graph.python.max_flow import SimpleMaxFlow
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching, maximum_flow

from benchmarks.timing import best_time, in_child

_FIRST_LIMIT_SECONDS = 60


class Arcs(NamedTuple):
    """The source and the sink are the last two nodes."""

    nodes: int
    tails: np.ndarray
    heads: np.ndarray
    capacities: np.ndarray
    is_matching: bool = False
    matrix: csr_array | None = None  # Where cutwater starts from a matrix, so may a peer.

    @property
    def source(self):
        return self.nodes - 2

    @property
    def sink(self):
        return self.nodes - 1

    def inner(self):
        return (self.tails < self.source) & (self.heads < self.source)

    def fits_32_bits(self):
        totals = (
            self.capacities[arcs].sum()
            for arcs in (self.tails == self.source, self.heads == self.sink)
        )
        return max(self.capacities.max(), *totals) < 2**31


def _thinhpf(arcs, order):
    if not arcs.fits_32_bits():
        return None
    ends = arcs.tails.astype(np.uint32), arcs.heads.astype(np.uint32)
    capacities = arcs.capacities.astype(np.int32)

    def solve():
        graph = thinhpf.hpf(arcs.nodes, len(capacities), root_order=order)
        graph.add_node(arcs.nodes)
        graph.set_source(arcs.source)
        graph.set_sink(arcs.sink)
        graph.add_edges(*ends, capacities)
        graph.mincut()
        return graph.compute_maxflow()

    return solve


def _pymaxflow(arcs):
    inner = arcs.inner()
    edges = [column[inner].astype(np.int64) for column in arcs[1:4]]
    edges.append(np.zeros_like(edges[2]))
    supply, demand = np.zeros((2, arcs.nodes), np.int64)
    np.add.at(supply, arcs.heads, arcs.capacities * (arcs.tails == arcs.source))
    np.add.at(demand, arcs.tails, arcs.capacities * (arcs.heads == arcs.sink))

    def solve():
        graph = maxflow.GraphInt(arcs.source, len(edges[0]))
        nodes = graph.add_nodes(arcs.source)
        graph.add_edges(*edges)
        graph.add_grid_tedges(nodes, supply[:-2], demand[:-2])
        return graph.maxflow()

    return solve


def _ortools(arcs):
    columns = (
        arcs.tails.astype(np.int32),
        arcs.heads.astype(np.int32),
        arcs.capacities.astype(np.int64),
    )

    def solve():
        graph = SimpleMaxFlow()
        graph.add_arcs_with_capacity(*columns)
        graph.solve(arcs.source, arcs.sink)
        return graph.optimal_flow()

    return solve


def _igraph(arcs):
    edges, capacities = np.column_stack((arcs.tails, arcs.heads)), arcs.capacities.tolist()
    return lambda: igraph.Graph(arcs.nodes, edges, directed=True).maxflow_value(
        arcs.source, arcs.sink, capacities
    )


def _scipy_flow(arcs):
    if not arcs.fits_32_bits():
        return None
    capacities, tails, heads = (
        column.astype(np.int32) for column in (arcs.capacities, arcs.tails, arcs.heads)
    )
    shape = arcs.nodes, arcs.nodes
    return lambda: (
        maximum_flow(
            csr_array((capacities, (tails, heads)), shape), arcs.source, arcs.sink
        ).flow_value
    )


def _rows_and_cols(arcs):
    inner = arcs.inner()
    return [np.unique(ends[inner], return_inverse=True)[1].astype(np.int32) for ends in arcs[1:3]]


def biadjacency(arcs):
    rows, cols = _rows_and_cols(arcs)
    return csr_array((np.ones(len(rows), np.int8), (rows, cols)))


def _scipy_matching(arcs):
    if not arcs.is_matching:
        return None
    rows, cols = _rows_and_cols(arcs)
    entries = np.ones(len(rows), np.int8), (rows, cols)

    def solve():
        matrix = csr_array(entries) if arcs.matrix is None else arcs.matrix
        return np.count_nonzero(maximum_bipartite_matching(matrix) >= 0)

    return solve


PEERS = {
    "thinhpf": lambda arcs: _thinhpf(arcs, "lifo"),
    "thinhpf (FIFO)": lambda arcs: _thinhpf(arcs, "fifo"),
    "PyMaxflow": _pymaxflow,
    "SciPy matching": _scipy_matching,
    "OR-Tools": _ortools,
    "SciPy": _scipy_flow,
    "igraph": _igraph,
}


def fastest_peer(arcs, expected):
    """The least time and its peer. A peer is stopped once it is well behind the leader."""
    times = {}
    for name, prepare in PEERS.items():
        limit = min(
            [1.5 * seconds + 0.05 for seconds in times.values()], default=_FIRST_LIMIT_SECONDS
        )

        def measure(prepare=prepare, limit=limit):
            solve = prepare(arcs)
            return solve and best_time(solve, limit=limit)

        if outcome := in_child(measure):
            times[name], value = outcome
            assert value == expected, f"{name} finds {value}, and cutwater {expected}"
    return min((seconds, name) for name, seconds in times.items())
