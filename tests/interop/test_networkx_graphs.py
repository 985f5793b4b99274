"""Our own functions, given NetworkX graphs."""

import math
import pickle
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from oracles import all_minimum_cuts

from cutwater import InputError, Network, UnboundedError, global_min_cut, max_flow, min_cut

KINDS = [nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph]
NAMES = ["a", "ab", 0, 1, (0, 1), (1, 0)]


def graph_of(*edges, kind=nx.DiGraph):
    graph = kind()
    graph.add_weighted_edges_from(edges, "capacity")
    return graph


def capacities_by_arc(graph):
    directed = graph.to_directed()
    return {arc: directed.edges[arc]["capacity"] for arc in directed.edges}


@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_all_cuts_under_the_graphs_names(kind):
    rng = random.Random(kind.__name__)
    for _ in range(60):
        edges = [(*rng.choices(NAMES, k=2), rng.randint(0, 3)) for _ in range(rng.randint(0, 16))]
        graph = graph_of(*edges, kind=kind)
        graph.add_nodes_from(NAMES)
        sink, *sources = rng.sample(NAMES, rng.randint(2, 3))
        capacities, number = capacities_by_arc(graph), NAMES.index
        arcs = [(number(arc[0]), number(arc[1]), given) for arc, given in capacities.items()]
        value, sides = all_minimum_cuts(len(NAMES), arcs, set(map(number, sources)), {number(sink)})

        flow = max_flow(graph, sources, sink)
        flow.verify()
        assert flow.value == value == sum(amount for _, amount in flow.paths())
        assert flow.flows.keys() == capacities.keys()
        assert all(0 <= flow.flows[arc] <= given for arc, given in capacities.items())
        assert sum(amount for arc, amount in flow.flows.items() if arc[1] == sink) == value
        for nodes, _ in flow.paths():
            assert nodes[0] in sources
            assert nodes[-1] == sink
            assert nx.is_path(graph, nodes)
        for side, pick in (("smallest", min), ("largest", max)):
            cut = min_cut(graph, sources, sink, side)
            assert cut.source_side == {NAMES[node] for node in pick(sides, key=len)}
            assert sum(capacities[arc] for arc in cut.arcs) == value


def test_a_tuple_is_one_node_if_the_graph_has_it():
    graph = graph_of((0, "t", 1), (1, "t", 2), ((0, 1), "t", 10))
    assert max_flow(graph, (0, 1), "t").value == 10
    assert max_flow(graph, [0, 1], "t").value == max_flow(graph, (1, 0), "t").value == 3


@pytest.mark.parametrize("kind", KINDS)
def test_an_unbounded_path_has_names(kind):
    graph = kind([("s", (0, 1)), ((0, 1), "t")])
    with pytest.raises(UnboundedError) as raised:
        max_flow(graph, "s", "t")
    assert raised.value.path == ["s", (0, 1), "t"]


@pytest.mark.parametrize("kind", KINDS)
def test_node_capacities(kind):
    graph = kind([("s", "a", {"width": 9}), ("a", "t"), ("s", "t", {"width": 1})])
    graph.nodes["a"]["room"] = 2.5
    flow = max_flow(Network.from_networkx(graph, "width", node_capacity="room"), "s", "t")
    flow.verify()
    assert (flow.value, flow.cut.nodes) == (3.5, ["a"])
    assert sorted(flow.paths()) == [(["s", "a", "t"], 2.5), (["s", "t"], 1)]


@pytest.mark.parametrize(
    ("capacities", "value"),
    [
        ((3, math.inf), 3),
        ((np.int32(3), np.int64(4), math.inf), 3),
        ((3, 4.0, math.inf), 3.0),
        ((np.float32(0.1), 1), float(np.float32(0.1))),
        ((2**53 - 1, math.inf), 2**53 - 1),
        ((2**53 + 1, math.inf), 2**53 + 1),
        ((np.int64(2**63 - 1), 2**63), 2**63 - 1),
        ((10**400, math.inf), 10**400),
        ((Fraction(1, 3), 0.5), Fraction(1, 3)),
    ],
    ids=lambda given: repr(given)[:30],
)
def test_numbers_keep_their_kind_and_every_digit(capacities, value):
    graph = graph_of(*((node, node + 1, given) for node, given in enumerate(capacities)))
    found = max_flow(graph, 0, len(capacities)).value
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize("bad", [-1, -0.5, -math.inf, math.nan, "3", None, (1, 2)])
def test_a_bad_capacity_is_named(bad):
    graph = graph_of(("s", "a", 1), ("a", "t", bad))
    with pytest.raises(InputError, match=r"edge \('a', 't'\)"):
        max_flow(graph, "s", "t")
    graph.nodes["a"]["room"] = bad
    with pytest.raises(InputError, match="node 'a'"):
        Network.from_networkx(graph, "absent", "room")


@pytest.mark.parametrize("graph", [nx.DiGraph(), graph_of(("s", "t", 1))])
def test_a_missing_node_is_named(graph):
    with pytest.raises(InputError, match="the source 'st' is not a node"):
        max_flow(graph, "st", "t")


@pytest.mark.parametrize("kind", KINDS)
def test_results_pickle_and_outlive_edits(kind):
    graph = graph_of(("s", (0, 1), 3), ((0, 1), "t", 2), kind=kind)
    flow, arcs = max_flow(graph, "s", "t"), capacities_by_arc(graph).keys()
    graph.clear()
    copy = pickle.loads(pickle.dumps(flow))
    copy.verify()
    assert copy.flows.keys() == arcs
    assert copy.paths() == [(["s", (0, 1), "t"], 2)]
    assert copy.cut.source_side == {"s", (0, 1)}


def test_edges_of_an_undirected_graph_are_never_read_one_way():
    ring = nx.cycle_graph(4)
    assert global_min_cut(Network.from_networkx(ring, capacity=1)).value == 2
    assert global_min_cut(Network.from_edges(ring.edges, False, capacity=1)).value == 2
    for edges in (ring.edges, ring.edges(data="capacity", default=1)):
        with pytest.raises(InputError, match="directed=False"):
            Network.from_edges(edges)
    nx.set_edge_attributes(ring, 5, 1)
    assert global_min_cut(Network.from_networkx(ring, capacity=1)).value == 10
