import dataclasses
import itertools
import math
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from samples import NUMBERS

from benchmarks import thin_graphs
from cutwater import (
    InputError,
    Network,
    UnboundedError,
    VerificationError,
    cut_tree,
    global_min_cut,
    max_flow,
)
from cutwater.certificates import Edges, Flows
from cutwater.kernels.support.steps import steps_so_far
from cutwater.proofs.connectivity import check_joined

SIDES = np.array(list(itertools.product((False, True), repeat=6)))


def all_cuts(tails, heads, capacities):
    exact = [c if c == math.inf else Fraction(c) for c in capacities]
    paid = [list(itertools.compress(exact, side[tails] > side[heads])) for side in SIDES]
    return np.array([math.inf if math.inf in some else sum(some) for some in paid], object)


def random_arcs(rng, sort):
    count = rng.integers(3, 16)
    capacities = [
        math.inf if rng.random() < 0.05 else c for c in NUMBERS[sort](rng, count).tolist()
    ]
    return *rng.integers(0, 6, (2, count)), capacities


def is_near(number, exact):
    return number == (float(exact) if isinstance(number, float) else exact)


@pytest.mark.parametrize("sort", NUMBERS)
def test_agree_with_brute_force(sort):
    rng = np.random.default_rng(len(sort))
    for _ in range(12):
        tails, heads, capacities = random_arcs(rng, sort)
        both = np.append(tails, heads), np.append(heads, tails), capacities * 2
        for arcs in ((tails, heads, capacities), both):
            costs = all_cuts(*arcs)
            cut = global_min_cut(Network(*arcs, 6))
            assert is_near(cut.value, costs[1:-1].min())
            assert costs[(cut.source_side == SIDES).all(axis=1)] == costs[1:-1].min()
            pickle.loads(pickle.dumps(cut)).verify()
        tree = pickle.loads(pickle.dumps(cut_tree(Network(*both, 6))))
        assert (len(tree.edges), tree.verify()) == (5, None)
        for u, v in itertools.permutations(range(6), 2):
            least = costs[SIDES[:, u] > SIDES[:, v]].min()
            if least == math.inf:
                with pytest.raises(UnboundedError):
                    tree.min_cut(u, v)
                continue
            cut = tree.min_cut(u, v)
            assert is_near(cut.value, least)
            assert cut.source_side[u] > cut.source_side[v]
            assert costs[(cut.source_side == SIDES).all(axis=1)] == least
        assert least == math.inf or cut.verify() is None


@pytest.mark.parametrize("sort", NUMBERS)
def test_all_minimum_cuts_agree_with_brute_force(sort):
    rng = np.random.default_rng(len(sort))
    for number in range(40):
        tails, heads, capacities = random_arcs(rng, sort)
        lower = [
            c if number % 4 == 0 and c < math.inf and rng.random() < 0.2 else 0 for c in capacities
        ]
        try:
            flow = max_flow(Network(tails, heads, capacities, 6, lower=lower), 0, 1)
        except InputError:
            continue
        pairs = zip(all_cuts(tails, heads, capacities), all_cuts(heads, tails, lower), strict=True)
        costs = np.array([most if most == math.inf else most - least for most, least in pairs])
        parts = SIDES[:, 0] > SIDES[:, 1]
        best = SIDES[parts & (costs == costs[parts].min())]
        assert sorted(cut.source_side.tolist() for cut in flow.cuts()) == best.tolist()
        is_cut = (best[:, tails] > best[:, heads]) & (np.array(capacities) > 0)
        assert flow.in_every_cut.tolist() == is_cut.all(axis=0).tolist()
        assert flow.in_some_cut.tolist() == is_cut.any(axis=0).tolist()
        pickle.loads(pickle.dumps(list(flow.cuts())[-1])).verify()


def test_marks_say_what_an_edit_would_do_with_limited_nodes_and_undirected_rows():
    rng = np.random.default_rng(0)
    for _ in range(60):
        rows = [(0, 2, 1), (3, 1, 1), *rng.integers(0, [6, 6, 3], (7, 3)).tolist()]
        flow = max_flow(Network.from_edges(rows, False, {2: rng.integers(3), 1: 3}), 0, 1)
        for row, (*_, most) in enumerate(rows):
            assert flow.in_every_cut[row] == (
                most and flow.update(row, most + 0.5).value > flow.value
            )
            assert flow.in_some_cut[row] == (
                most and flow.update(row, most - 0.5).value < flow.value
            )
        found = [(cut.source_side, *cut.nodes, cut.verify()) for cut in flow.cuts()]
        assert len(found) == len(set(found))


def test_cuts_come_lazily():
    flow = max_flow(Network([0] * 200 + [*range(2, 202)], [*range(2, 202)] + [1] * 200, 1), 0, 1)
    assert len({cut.source_side.tobytes() for cut in itertools.islice(flow.cuts(), 50)}) == 50


def weighted(graph, seed):
    rng = np.random.default_rng(seed)
    return [(u, v, int(rng.integers(1, 1 + seed))) for u, v in graph.edges]


GRAPHS = {
    "power law": lambda n: nx.barabasi_albert_graph(n, 2, 1),
    "caves": lambda n: nx.connected_caveman_graph(n // 6, 6),
    "torus": lambda n: nx.grid_2d_graph(n // 10, 10, periodic=True),
    "regular": lambda n: nx.random_regular_graph(4, n, 1),
    "ring": nx.cycle_graph,
}


@pytest.mark.parametrize("family", GRAPHS)
@pytest.mark.parametrize("heaviest", [1, 9])
def test_larger_graphs_agree_with_networkx(family, heaviest):
    rows, graph = weighted(GRAPHS[family](60), heaviest), nx.Graph()
    graph.add_weighted_edges_from(rows)
    net, theirs = Network.from_edges(rows, directed=False), nx.gomory_hu_tree(graph, "weight")
    tree, cut = cut_tree(net), global_min_cut(net)
    assert cut.value == nx.stoer_wagner(graph)[0] == sum(rows[row][2] for row in cut.arcs)
    assert sorted(w for *_, w in tree.edges) == sorted(w for *_, w in theirs.edges(data="weight"))
    assert (tree.verify(), cut.verify()) == (None, None)


@pytest.mark.parametrize("family", GRAPHS)
def test_flows_stay_local(family):
    rows = weighted(GRAPHS[family](6000), 1)
    net, before = Network.from_edges(rows, directed=False), steps_so_far()
    global_min_cut(net).verify()
    assert steps_so_far() - before < 2000 * len(rows)


def least_cuts(tree):
    """The value between each pair of nodes, from a list of the edges of a tree."""
    groups, values = {}, {}
    for u, v, capacity in sorted(tree, key=lambda edge: -edge[2]):
        one, other = groups.get(u, [u]), groups.get(v, [v])
        values |= dict.fromkeys(map(frozenset, itertools.product(one, other)), capacity)
        groups |= dict.fromkeys(one + other, one + other)
    return values


@pytest.mark.parametrize("weights", ["unit", "random", "rising", "two sizes"])
@pytest.mark.parametrize("shape", thin_graphs.SHAPES)
def test_thin_graphs_agree_with_networkx(shape, weights):
    rows, graph = thin_graphs.table(shape, weights, 70, True, len(shape)).tolist(), nx.Graph()
    for u, v, capacity in rows:
        if u != v:
            graph.add_edge(
                u, v, capacity=capacity + graph.get_edge_data(u, v, {}).get("capacity", 0)
            )
    theirs = least_cuts(nx.gomory_hu_tree(graph).edges(data="weight"))
    for unit in (1, 3**50, 3**400):  # One word, several words, and Python's own integers.
        net = Network.from_edges([(u, v, unit * capacity) for u, v, capacity in rows], False)
        tree, cut = cut_tree(net), global_min_cut(net)
        assert least_cuts(tree.edges) == {pair: unit * value for pair, value in theirs.items()}
        assert cut.value == unit * min(theirs.values())
        assert (tree.verify(), cut.verify()) == (None, None)


@pytest.mark.parametrize("is_untidy", [False, True])
@pytest.mark.parametrize("weights", ["unit", "floats"])
@pytest.mark.parametrize("shape", thin_graphs.SHAPES)
def test_steps_grow_about_linearly_on_thin_graphs(shape, weights, is_untidy):
    """A quadratic method would take thousands of steps for each edge."""
    table = thin_graphs.table(shape, weights, 8000, is_untidy, 1)
    net = Network.from_edges(table, directed=False)
    for call in [global_min_cut] if shape == "heavy_wheel" else [global_min_cut, cut_tree]:
        before = steps_so_far()
        call(net).verify()
        assert steps_so_far() - before < 3000 * len(table)


@pytest.mark.parametrize(("call", "nodes"), [(global_min_cut, 300_000), (cut_tree, 100_000)])
def test_other_threads_run_during_a_call(call, nodes):
    """No thread is made to give way, so this one sees the steps rise only if the GIL is free."""
    net, seen = Network.from_edges(thin_graphs.table("ring", "unit", nodes, False, 0), False), set()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(call, net)
            while not running.done():
                seen.add(steps_so_far())
                time.sleep(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert running.result() is not None
    assert len(seen) > 5


def test_a_tree_is_accepted_just_if_all_its_cuts_are_minimal():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(400):
        (tails, heads), capacities = rng.integers(0, 6, (2, 7)), rng.integers(0, 3, 7)
        both = np.append(tails, heads), np.append(heads, tails), np.tile(capacities, 2).tolist()
        tree, costs = cut_tree(Network(*both, 6)), all_cuts(*both)
        graph = nx.Graph([edge[:2] for edge in tree.edges])
        graph.remove_edge(*tree.edges[rng.integers(5)][:2])
        graph.add_edge(*(int(rng.choice(list(part))) for part in nx.connected_components(graph)))
        parents, units, is_right = np.zeros(6, int), np.zeros(6, object), True
        rooted = nx.bfs_tree(graph, 0)
        for parent, node in rooted.edges:
            side = np.isin(range(6), [node, *nx.descendants(rooted, node)])
            parents[node], units[node] = parent, int(costs[(side == SIDES).all(axis=1)][0])
            is_right &= units[node] == costs[SIDES[:, node] > SIDES[:, parent]].min()
        forged = dataclasses.replace(tree, _parents=parents, _units=units)
        with nullcontext() if is_right else pytest.raises(VerificationError, match="smaller cut"):
            forged.verify()
        verdicts.append(is_right)
    assert 50 < sum(verdicts) < 350


def test_forged_results_are_refused():
    net = Network.from_edges([(0, 1, 5), (1, 2, 1), (2, 3, 5), (3, 0, 1)], directed=False)
    cut, tree = global_min_cut(net), cut_tree(net)
    alone, chain = np.arange(4) == 0, np.array([0, 0, 1, 2])
    for forged, message in (
        (dataclasses.replace(cut, value=1), "given as 1, but the arcs add up to 2"),
        (dataclasses.replace(cut, value=0, _units=0, _side=alone | True), "empty"),
        (dataclasses.replace(cut, value=6, _units=6, _side=alone), "a smaller cut may part"),
        (dataclasses.replace(tree, _parents=chain, _units=np.array([0, 6, 1, 6])), "its cut"),
        (dataclasses.replace(tree, _parents=0 * chain, _units=np.full(4, 6)), "a smaller cut"),
        (dataclasses.replace(tree, _parents=np.array([1, 0, 3, 2])), "cycle"),
        (dataclasses.replace(tree, _parents=np.array([0, 0, 2, 2])), "leaves out"),
        (dataclasses.replace(tree.min_cut(0, 2), value=6, _units=6, _side=alone), "not proved"),
    ):
        with pytest.raises(VerificationError, match=message):
            forged.verify()


@pytest.mark.parametrize(
    ("sources", "counts", "used", "amounts", "message"),
    [
        ([1, 2], [1, 1], [0, 1], [3, 1], "passes a capacity"),
        ([1, 2], [1, 1], [0, 1], [2, -(2**63)], "passes a capacity"),
        ([1, 2], [1, 1], [0, -2], [2, 1], "not in the problem"),
        ([1, 2], [2, 1], [0, 2, 1], [1, 1, 1], "not conserved"),
        ([1, 2], [2, 1], [0, 0, 1], [1, 1, 1], "may part 1 and 0"),
        ([1, 2], [1, 1], [0, 0], [2, 2], "may part 2 and 0"),
        ([1, 1], [1, 1], [0, 1], [2, 1], "two turns"),
        ([1, 0], [1, 1], [0, 1], [2, 1], "two turns"),
        ([2, 1], [1, 1], [1, 0], [1, 2], "by falling value"),
        ([1], [1], [0], [2], "by falling value"),
        ([1, 2], [1, 1], [0, 1], [2, 1], None),
    ],
)
def test_only_true_flows_are_a_proof(sources, counts, used, amounts, message):
    """Nodes 1 and 2 of a triangle must send 2 and 1 to node 0."""
    edges = Edges(3, np.array([1, 2, 1]), np.array([0, 0, 2]), *np.full((2, 3), 2))
    flows = Flows(*map(np.array, (sources, counts, used, amounts)))
    with pytest.raises(VerificationError, match=message) if message else nullcontext():
        check_joined(edges, *np.array([[0, 0], [1, 2], [2, 1]]), lambda *_: [flows], str)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cut_tree([[0, 2], [3, 0]]), "from 0 to 1 is 2, and back it is 3"),
        (lambda: global_min_cut([[0]]), "at least 2"),
        (lambda: global_min_cut(nx.path_graph(3)), "every cut has an infinite arc"),
        (lambda: global_min_cut(Network([0], [1], 1, lower=1)), "need a source and a sink"),
        (lambda: cut_tree(Network([0], [1], 1, node_capacities=1)), "need a source and a sink"),
        (lambda: cut_tree(np.ones((4, 4))).min_cut(1, 1), "both a source and a sink"),
        (lambda: cut_tree(np.ones((4, 4))).min_cut([0, 1], 2), "single nodes"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
