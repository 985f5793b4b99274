"""Small problems in a loop, where the time outside the solver counts most."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import maxflow
import networkx as nx
import numpy as np
import ot
from scipy.optimize import linear_sum_assignment
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

import cutwater
from benchmarks.peers import solved_by_ortools
from benchmarks.timing import Race, best_time, in_child

PROBLEMS = 200


class Loop(NamedTuple):
    """Both sides go from one problem's arguments to the parts that a user reads, value first.

    If the peer does not give the value, ``value_of`` finds it from its answer, off the clock.
    """

    name: str
    make: Callable
    ours: Callable
    peer_name: str
    peer: Callable
    value_of: Callable = lambda answer, *_: answer[0]


def _distances(rng, rows, cols, dtype=float):
    return (cdist(rng.random((rows, 2)), rng.random((cols, 2))).astype(dtype),)


def _assign(costs):
    best = cutwater.assign(costs)
    return best.value, best.pairs


def _assigning(name, *shape):
    return Loop(
        f"assign, {name}",
        lambda rng: _distances(rng, *shape),
        _assign,
        "SciPy",
        linear_sum_assignment,
        lambda pairs, costs: costs[pairs].sum(dtype=float),
    )


def _histograms(rng):
    masses = rng.random(25), rng.random(18)
    return *_distances(rng, 25, 18), *(mass / mass.sum() for mass in masses)


def _transport(*problem):
    best = cutwater.transport(*problem)
    return best.value, best.flows


def _lanes(rng, nodes=20, arcs=60):
    """A ring of wide arcs makes every problem feasible."""
    ring = np.arange(nodes)
    tails = np.append(ring, rng.integers(0, nodes, arcs - nodes))
    heads = (tails + np.append(ring * 0 + 1, rng.integers(1, nodes, arcs - nodes))) % nodes
    capacities = np.append(ring * 0 + 100, rng.integers(1, 20, arcs - nodes))
    supplies = rng.multinomial(40, ring * 0 + 1 / nodes) - rng.multinomial(40, ring * 0 + 1 / nodes)
    return tails, heads, capacities, rng.integers(1, 100, arcs), supplies


def _min_cost(tails, heads, capacities, costs, supplies):
    best = cutwater.min_cost_flow(cutwater.Network(tails, heads, capacities, costs=costs), supplies)
    return best.value, best.flows


def _or_tools(*problem):
    solver, arcs = solved_by_ortools(*problem)
    return solver.optimal_cost(), solver.flows(arcs)


def _mesh(rng, nodes=300):
    points = rng.random((nodes, 2))
    starts, others = Delaunay(points).vertex_neighbor_vertices
    ones = np.repeat(np.arange(nodes), np.diff(starts))
    gains = np.sin(6 * points[:, 0]) * np.cos(5 * points[:, 1]) + rng.normal(0, 0.7, nodes)
    links = 0.5 * np.exp(-((gains[ones] - gains[others]) ** 2) / 2)
    both_ways, one_way = (ones, others.astype(int), links), ones < others
    return np.maximum(-gains, 0), np.maximum(gains, 0), both_ways, [a[one_way] for a in both_ways]


def _graph_cut(cost_in, cost_out, arcs, _):
    cut = cutwater.graph_cut(cost_in, cost_out, cutwater.Network(*arcs))
    return cut.value, cut.mask


def _pymaxflow(cost_in, cost_out, _, edges):
    graph = maxflow.GraphFloat(len(cost_in), len(edges[0]))
    nodes = graph.add_nodes(len(cost_in))
    graph.add_edges(*edges, edges[2])
    graph.add_grid_tedges(nodes, cost_out, cost_in)
    return graph.maxflow(), graph.get_grid_segments(nodes)


def _three_arcs(rng):
    return (list(zip((0, 0, 1), (1, 2, 2), rng.integers(1, 9, 3).tolist(), strict=True)),)


def _min_cut(arcs):
    cut = cutwater.min_cut(cutwater.Network(*zip(*arcs, strict=True)), 0, 2)
    return cut.value, cut.source_side


def _networkx(arcs):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(arcs, "capacity")
    return nx.minimum_cut(graph, 0, 2, flow_func=nx.flow.edmonds_karp)


LOOPS = (
    _assigning("8x8", 8, 8),
    _assigning("100x12 in float32", 100, 12, np.float32),
    _assigning("60x60", 60, 60),
    Loop(
        "assign, 30 points a side",
        lambda rng: rng.random((2, 30, 2)),
        lambda x, y: _assign(cutwater.pairwise(x, y, "euclidean")),
        "SciPy",
        lambda x, y: linear_sum_assignment(cdist(x, y)),
        lambda pairs, x, y: cdist(x, y)[pairs].sum(),
    ),
    Loop(
        "transport, 25x18 in floats",
        _histograms,
        _transport,
        "POT",
        lambda costs, *masses: ot.emd(*masses, costs),
        lambda flows, costs, *_: (flows * costs).sum(),
    ),
    Loop("min_cost_flow, 60 arcs", _lanes, _min_cost, "OR-Tools", _or_tools),
    Loop("graph_cut, 300 nodes in floats", _mesh, _graph_cut, "PyMaxflow", _pymaxflow),
    Loop("min_cut, 3 arcs", _three_arcs, _min_cut, "NetworkX", _networkx),
)


def _solve_all(solve, problems):
    return [solve(*problem) for problem in problems]


def _values(loop, problems):
    return [answer[0] for answer in _solve_all(loop.ours, problems)]


def _peer(loop, problems, _):
    seconds, answers = in_child(partial(best_time, partial(_solve_all, loop.peer, problems)))
    for ours, answer, problem in zip(_values(loop, problems), answers, problems, strict=True):
        assert math.isclose(ours, loop.value_of(answer, *problem), rel_tol=1e-9), loop.name
    return seconds, loop.peer_name


def small_calls(seed):
    rng = np.random.default_rng(seed)
    for loop in LOOPS:
        problems = [loop.make(rng) for _ in range(PROBLEMS)]
        solve, peer = partial(_values, loop, problems), partial(_peer, loop, problems)
        yield Race(f"{loop.name}, {PROBLEMS} times", solve, None, peer=peer)
