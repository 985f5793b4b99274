"""Matchings, independent sets and closures from tables and graphs whose nodes have names."""

import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracles import subsets

from cutwater import InputError, UnboundedError, max_closure, max_independent_set, max_matching


def columns(rows, headings):
    return {heading: [row[place] for row in rows] for place, heading in enumerate(headings)}


TABLES = {
    "list": lambda rows, _: rows,
    "pandas": lambda *table: pd.DataFrame(columns(*table)),
    "polars": lambda *table: pl.DataFrame(columns(*table)),
    "arrow": lambda *table: pa.table(columns(*table)),
}
NAMINGS = {"text": "n{}".format, "ids": lambda node: 1000 - 7 * node}


def forms_of(weights, table):
    return weights, pd.Series(weights), TABLES[table](list(weights.items()), ("who", "worth"))


def random_problem(rng, name, lefts, rights):
    weights = {name(node): int(rng.integers(-4, 9)) for node in rng.permutation(8).tolist()}
    ends = zip(rng.choice(lefts, 7).tolist(), rng.choice(rights, 7).tolist(), strict=True)
    return weights, [(name(one), name(other)) for one, other in ends]


def graph_of(kind, weights, edges, attribute="weight"):
    graph = kind()
    graph.add_nodes_from((node, {attribute: weight}) for node, weight in weights.items())
    graph.add_edges_from(edges, colour="red")
    return graph


def checked(result):
    result.verify()
    copy = pickle.loads(pickle.dumps(result))
    copy.verify()
    return copy


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("table", TABLES)
def test_closures_agree_with_brute_force(table, naming):
    rng = np.random.default_rng(len(table))
    for _ in range(6):
        weights, arcs = random_problem(rng, NAMINGS[naming], 8, 8)
        closed = [s for s in subsets(weights) if all(v in s for u, v in arcs if u in s)]
        most = max(sum(map(weights.get, some)) for some in closed)
        best = [some for some in closed if sum(map(weights.get, some)) == most]
        requires = TABLES[table](arcs, ("task", "needs"))
        results = [max_closure(given, requires=requires) for given in forms_of(weights, table)]
        results.append(max_closure(weights, *zip(*arcs, strict=True)))
        results.append(max_closure(graph_of(nx.MultiDiGraph, weights, arcs)))
        for result in map(checked, results):
            assert (result.value, result.members) == (most, min(best, key=len))
        graph = graph_of(nx.DiGraph, weights, arcs, "profit")
        assert max_closure(graph, weight="profit", side="largest").members == max(best, key=len)


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("table", TABLES)
def test_independent_sets_agree_with_brute_force(table, naming):
    rng, name = np.random.default_rng(len(table)), NAMINGS[naming]
    for _ in range(6):
        weights, edges = random_problem(rng, name, range(4), range(4, 8))
        free = [s for s in subsets(weights) if not any(s.issuperset(edge) for edge in edges)]
        most = max(sum(map(weights.get, some)) for some in free)
        sides = (
            forms_of({name(node): weights[name(node)] for node in nodes}, table)
            for nodes in ([2, 0, 3, 1], [7, 4, 5, 6])
        )
        pairs = TABLES[table](edges, ("one", "other"))
        results = [
            max_independent_set(pairs=pairs, left_weights=left, right_weights=right)
            for left, right in zip(*sides, strict=True)
        ]
        for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph):
            results.append(max_independent_set(graph_of(kind, weights, edges)))
        for best in map(checked, results):
            assert best.left | best.right in free
            assert best.value == most == sum(map(weights.get, best.left | best.right))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_graphs_agree_with_networkx(kind):
    for seed in range(20):
        stated = nx.bipartite.gnmk_random_graph(9, 7, 14, seed)
        size = len(nx.bipartite.maximum_matching(stated, range(9))) // 2
        bare = kind()
        bare.add_nodes_from(np.random.default_rng(seed).permutation(16).tolist())
        bare.add_edges_from(map(sorted, stated.edges))
        for graph in (kind(stated), bare):
            best = checked(max_matching(graph))
            assert best.size == size == 16 - checked(max_independent_set(graph)).value
            assert nx.is_matching(stated, set(best.pairs))
            if graph is not bare or kind is nx.DiGraph:
                assert all(left < 9 <= right for left, right in best.pairs)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_of_text_needs_no_keyword(table):
    pairs = TABLES[table]([("ann", "oven"), ("ann", "till"), ("bo", "oven")], ("who", "job"))
    assert max_matching(pairs).pairs == [("ann", "till"), ("bo", "oven")]
    assert max_independent_set(pairs, 1, Fraction(3, 2)).right == {"oven", "till"}
    weights = TABLES[table]([("app", 5.0), ("db", -2.5)], ("task", "profit"))
    assert max_closure(weights, ["app"], ["db"]).value == 2.5


@pytest.mark.parametrize(
    ("headings", "members"),
    [
        (("course", "prerequisite"), {1, 2}),
        (("Prerequisite", "course"), {1}),
        (("package", "dependency"), {1, 2}),
        (("to", "from"), {1}),
    ],
)
def test_headings_say_which_column_is_required(headings, members):
    weights = pl.DataFrame({"profit": [2, -1], "id": [1, 2]})
    assert max_closure(weights, requires=TABLES["polars"]([(1, 2)], headings)).members == members


def test_numbered_nodes_take_a_table_too():
    assert max_closure([5, -2, -1], requires=[(0, 1)]).members.tolist() == [True, True, False]


def test_empty_problems():
    assert checked(max_closure({}, requires=[])).members == set()
    assert checked(max_closure(nx.DiGraph())).members == set()
    assert checked(max_matching(nx.Graph())).pairs == []
    assert checked(max_independent_set(nx.empty_graph(2))).left == {0, 1}
    assert checked(max_independent_set(pairs=[], left_weights={"ann": 2})).left == {"ann"}


WEIGHTED = nx.Graph([("ann", "oven", {"skill": 3})])
HALF = graph_of(nx.DiGraph, {"app": 5}, [("app", "db")])
PAIRS = [("ann", "oven")]


def test_numbers_can_be_ignored_by_name():
    assert max_matching(WEIGHTED, ignore=["skill"]).pairs == PAIRS
    assert max_independent_set(HALF.subgraph(["app"]), ignore="skill").value == 5


def test_an_infinite_weight_is_reported_by_name():
    for call in (
        lambda: max_closure({"ann": math.inf}, requires=[]),
        lambda: max_independent_set(PAIRS, {"ann": math.inf}),
    ):
        with pytest.raises(UnboundedError) as caught:
            call()
        assert caught.value.path == ["ann"]


def sided(*sides):
    return graph_of(nx.Graph, dict(enumerate(sides)), [(0, 1)], "bipartite")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: max_matching(WEIGHTED), r"edges have numbers .* ignore=\['skill'\]"),
        (lambda: max_matching(HALF), "nodes have numbers in the attribute 'weight'"),
        (lambda: max_closure(HALF, weight="profit"), "numbers in the attribute 'weight'"),
        (lambda: max_matching(nx.cycle_graph(5)), "cycle of odd length"),
        (lambda: max_matching(nx.Graph([(0, 0)])), "cycle of odd length"),
        (lambda: max_matching(sided(1, 1)), "on one side"),
        (lambda: max_matching(sided(0)), "on 1 it is missing"),
        (lambda: max_matching(sided(0, "top")), "on 1 it is 'top'"),
        (lambda: max_matching(WEIGHTED, ignore=[[]]), "a list of names"),
        (lambda: max_matching([[1]], ignore="skill"), "ignore= is for"),
        (lambda: max_matching(WEIGHTED, pairs=PAIRS), "either"),
        (lambda: max_independent_set(HALF), "'db' is missing.*attribute 'weight'"),
        (lambda: max_independent_set(nx.path_graph(2), weight="w"), "missing.*attribute 'w'"),
        (lambda: max_independent_set(nx.path_graph(2), 5), "holds its own weights"),
        (lambda: max_independent_set(PAIRS, weight="w"), "weight= is for"),
        (lambda: max_independent_set(PAIRS, [1]), "must map names to numbers"),
        (lambda: max_independent_set(PAIRS, {"Ann": 1}), "'ann' is missing from left_weights"),
        (lambda: max_independent_set(PAIRS, [("ann", 1), ("ann", 2)]), "'ann' twice"),
        (lambda: max_independent_set(PAIRS, {"ann": math.nan}), "weight of node 'ann' is NaN"),
        (lambda: max_independent_set(pairs=[("ann", "oven", 3)]), "rows of"),
        (lambda: max_closure(nx.path_graph(2)), "must be directed"),
        (lambda: max_closure(HALF, requires=PAIRS), "holds its own arcs"),
        (lambda: max_closure({"ann": 1}), "just one way"),
        (lambda: max_closure({"ann": 1}, requires=PAIRS), "'oven' is missing from weights"),
        (lambda: max_closure({"a": 1}, "a", "a"), "list of names"),
        (lambda: max_closure({"a": 1}, ["a"], []), "1 tails but 0 heads"),
        (lambda: max_closure([1], [0], [0], requires=[]), "just one way"),
        (
            lambda: max_closure(pd.DataFrame([("a", 1, 2)]), requires=[]),
            "do not show where",
        ),
        (lambda: max_closure(pd.Series([1, 2], [1, 2]), [1], [1]), "key is 2"),
    ],
)
def test_what_is_not_read_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
