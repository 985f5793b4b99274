"""``verify()`` must refuse a result of which any part that the proof covers has been forged."""

import dataclasses
import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cutwater
from cutwater import Network, VerificationError
from cutwater.exact.amounts import Amounts
from cutwater.model.leftovers import read_leftover_costs
from cutwater.model.nodes import Nodes
from cutwater.results import Result

ROADS = [("s", "a", 9), ("s", "b", 2), ("a", "b", 9), ("a", "t", 1), ("b", "t", 8), ("t", "s", 1)]
RING = [("a", "b", 5), ("b", "c", 1), ("c", "d", 4), ("d", "a", 2)]
COSTS = [1, 9, 1, 1, 1, 2]
PIT = [(-1, -1), (-1, 0), (-1, 1)]


def network(rows, names, unit, limits=None, costs=None):
    """The same rows with numbered nodes, as a table, or as a graph; and each node's name."""
    rows = [(tail, head, capacity * unit) for tail, head, capacity in rows]
    limits = limits and {node: limit * unit for node, limit in limits.items()}
    costs = costs and [cost * unit for cost in costs]
    if names == "table":
        return Network.from_edges(rows, bool(limits), limits, costs=costs), str
    if names == "graph":
        graph = nx.DiGraph() if limits else nx.Graph()
        for (tail, head, capacity), cost in zip(rows, costs or [0] * len(rows), strict=True):
            graph.add_edge(tail, head, capacity=capacity, cost=cost)
        nx.set_node_attributes(graph, limits or {}, "room")
        return Network.from_networkx(graph, node_capacity=limits and "room", costs="cost"), str
    number = sorted({node for row in rows for node in row[:2]}).index
    rows += [] if limits else [(head, tail, capacity) for tail, head, capacity in rows]
    tails, heads, capacities = zip(*((number(u), number(v), c) for u, v, c in rows), strict=True)
    limits = limits and {number(node): limit for node, limit in limits.items()}
    return Network(tails, heads, capacities, None, limits, costs=costs), number


def every_result(names, unit):
    net, name = network(ROADS, names, unit, {"a": 5}, COSTS)
    ends, (ring, _) = (name("s"), name("t")), network(RING, names, unit)
    weights = np.array([[-1, -1, -1, -1, -1], [-2, 7, -2, -2, 1]], object) * unit
    tree, pairs = cutwater.cut_tree(ring), [("ann", "oven"), ("ann", "till"), ("bo", "oven")]
    projects = nx.DiGraph([("app", "db"), ("ads", "db")])
    worth = {"app": 5 * unit, "db": -2 * unit, "ads": -unit}
    nx.set_node_attributes(projects, worth, "weight")
    table = np.array([[1, 4, 2], [3, 9, 8]], object) * unit
    table = pd.DataFrame(table, ["ann", "bo"], [*"xyz"]) if names == "table" else table
    homes = np.array([[0, 0], [3, 1]], object) * min(unit, 2)
    homes = pd.DataFrame(homes, ["ann", "bo"]) if names == "table" else homes
    points = cutwater.pairwise(homes, [[1, 0], [4, 4], [0, 2]])
    named = {
        "numbers": [],
        "table": [
            cutwater.max_closure(worth, requires=projects.edges),
            cutwater.max_independent_set(pairs, {"ann": unit, "bo": 5 * unit}, 3 * unit),
        ],
        "graph": [
            cutwater.max_closure(projects),
            cutwater.max_independent_set(projects),
            cutwater.max_matching(nx.Graph(pairs)),
        ],
    }
    return [
        *named[names],
        cutwater.max_flow(net, *ends),
        cutwater.min_cut(net, *ends, side="largest"),
        cutwater.lesson(net, *ends, "both"),
        cutwater.max_flow_values(net, [ends, ends[::-1], (name("a"), name("b"))]),
        cutwater.min_cost_flow(net, {ends[0]: 6 * unit, ends[1]: -6 * unit}),
        cutwater.min_cost_flow(net, {ends[0]: 9 * unit, ends[1]: -8 * unit}, partial=True),
        cutwater.min_cost_flow(
            net, {ends[0]: 9 * unit, ends[1]: -8 * unit}, unused_cost=-unit, unmet_cost=9 * unit
        ),
        cutwater.min_cost_max_flow(net, *ends),
        cutwater.assign(table, unassigned=9 * unit),
        cutwater.transport(table, [2 * unit, 3 * unit], 2 * unit, partial=True),
        cutwater.transport(table, [2 * unit, 3 * unit], unit, normalize=True),
        cutwater.transport(
            table, [2 * unit, 3 * unit], 2 * unit, unused_cost=0, unmet_cost=3 * unit
        ),
        cutwater.assign(points, unassigned=9 * unit),
        cutwater.transport(points, [2 * unit, 3 * unit], 2 * unit, partial=True),
        cutwater.assign_many([table, np.eye(2)]),
        cutwater.assign_many(np.array([np.asarray(table).tolist()] * 2), unassigned=9 * unit),
        cutwater.transport_many([table, table], [[3 * unit] * 2, [unit, 5 * unit]], 2 * unit),
        cutwater.transport_many(np.array([np.asarray(table).tolist()] * 2), 3, 2),
        cutwater.global_min_cut(ring),
        tree,
        tree.min_cut(*(ring.names or [0, 1])[:2]),
        cutwater.max_matching([[1, 1], [1, 0]])
        if names == "numbers"
        else cutwater.max_matching(pairs=pairs),
        cutwater.max_independent_set([[1, 1], [1, 0]], [unit, 5 * unit], 3 * unit),
        cutwater.max_closure(weights, offsets=PIT),
        cutwater.max_closure(weights[1], [1], [0]),
        cutwater.nested_closures(abs(weights), unit, offsets=PIT, factors=[0.25, 1]),
        cutwater.nested_closures(abs(weights[1]), unit, [1], [0]),
        cutwater.grid_cut(weights, 0, unit).update((0, 0), 9 * unit),
        cutwater.label_cut(np.dstack((weights, -weights, 2 * weights)), unit),
        cutwater.denoise_tv([[0, 9], [3, 4]], min(unit, 2)),
        cutwater.place(abs(weights), "wazir"),
        cutwater.place(["...", ".#.", "..."]),
        cutwater.escape([[0, 1, 0], [0, 2, 0], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [0, 0, 0]], 1),
    ]


CUT = "value source_side arcs"
PROVED = {
    "Flow": "value flows saturated cut",
    "Lesson": "value",
    "FlowValues": "values",
    "MinCut": f"{CUT} nodes",
    "MinCostFlow": "value cost flows prices tolls unused unmet marginal_costs",
    "MinCostMaxFlow": "cost flows prices tolls unused unmet marginal_costs value cut",
    "Assignment": "value cost pairs columns unassigned_rows unassigned_columns",
    "Transport": "value cost pairs amounts flows prices unused unmet",
    "AssignmentBatch": "costs columns",
    "TransportBatch": "costs flows",
    "GlobalCut": CUT,
    "TreeCut": CUT,
    "CutTree": "edges",
    "Matching": "value size pairs left_cover right_cover",
    "IndependentSet": "value left right",
    "Closure": "value members",
    "Nest": "factors values shell",
    "GridCut": "value mask",
    "LabelCut": "value labels",
    "Denoised": "value denoised",
    "Placement": "value cells pairs charges",
    "Escape": "value escaped trapped routes jumps staying bottleneck",
}
# The problem itself, the choice among ties, and the marks of what matters, as the docs say.
NOT_PROVED = {"network", "side", "in_every_cut", "in_some_cut", "always", "never", "worth_raising"}
NOT_PROVED |= {"frames"}  # Pictures and sentences.


def forgeries(part):
    """Wrong values of the same form as the part."""
    if isinstance(part, Result):
        for name in PROVED[type(part).__name__].split():
            yield from (forged(part, name, wrong) for wrong in forgeries(getattr(part, name)))
    elif isinstance(part, np.ndarray):
        for place in {0, part.size - 1} if part.size else ():
            wrong = part.copy()
            wrong.flat[place] = (
                not wrong.flat[place] if part.dtype == bool else 2 * abs(wrong.flat[place]) + 1
            )
            wrong.flat[place] = 7 if part.flat[place] == math.inf else wrong.flat[place]
            yield wrong
        yield part[:-1] if part.size else np.zeros(1, int)
    elif sparse.issparse(part):
        yield from (2 * part, part[::-1])
    elif isinstance(part, pd.DataFrame):
        yield from (part + 1, part.iloc[::-1], part.set_axis(part.index[::-1]))
    elif isinstance(part, dict):
        for key in (min(part), max(part)) if part else ():
            yield part | {key: part[key] + 1 if part[key] < math.inf else 7}
        yield dict(list(part.items())[1:]) if part else {"a": 1}
    elif isinstance(part, frozenset):
        yield part - {min(part)} if part else frozenset(["oven", "ann"])
        yield part | {"nobody"}
    elif isinstance(part, list | tuple):
        if isinstance(part, list):
            yield part[:-1] if part else ["a"]
        for wrong in forgeries(part[-1]) if part else ():
            yield type(part)([*part[:-1], wrong])
    else:
        yield part + "?" if isinstance(part, str) else part + 1
        if isinstance(part, float):
            yield from (math.nextafter(part, math.inf), math.nan)


def forged(result, name, wrong):
    copy = object.__new__(type(result))
    vars(copy).update(vars(result) | {name: wrong})
    return copy


def is_refused(result):
    try:
        result.verify()
    except VerificationError:
        return True
    return False


@pytest.mark.parametrize("unit", [1, 0.1, Fraction(1, 3), 2**70])
@pytest.mark.parametrize("names", ["numbers", "table", "graph"])
def test_every_forged_part_is_refused(names, unit):
    for result in every_result(names, unit):
        assert not is_refused(result)
        for name in PROVED[type(result).__name__].split():
            part = getattr(result, name)
            for wrong in forgeries(part):
                assert is_refused(forged(result, name, wrong)), (result, name, wrong)
            assert not is_refused(result)


def test_every_type_of_result_and_every_part_has_a_forgery():
    published = [getattr(cutwater, name) for name in cutwater.__all__]
    types = {kind for kind in published if isinstance(kind, type) and hasattr(kind, "verify")}
    results = every_result("numbers", 1)
    assert set(map(type, results)) == types - {cutwater.Cut}
    cuts = {type(result).__name__ for result in results if isinstance(result, cutwater.Cut)}
    assert cuts == {"MinCut", "GlobalCut", "TreeCut", "GridCut"}
    for result in results:
        parts = {name for name in dir(result) if name[0] != "_"}
        parts = {name for name in parts if not callable(getattr(result, name))}
        assert parts - NOT_PROVED == set(PROVED[type(result).__name__].split()), result


def refuses(result, message, **parts):
    """For a claim whose parts agree with each other, so that only the proof can tell."""
    for name, wrong in parts.items():
        result = forged(result, name, wrong)
    with pytest.raises(VerificationError, match=message):
        result.verify()


def test_a_dearer_mask_with_its_own_cost():
    cut = cutwater.grid_cut([0, 9], [9, 0], 2)
    refuses(cut, "not proved best", mask=np.array([True, True]), value=9)


def test_a_set_that_is_not_closed_but_weighs_as_much():
    for best in (cutwater.max_closure([5, 0], [0], [1]), cutwater.max_closure([5, 0], offsets=[1])):
        refuses(best, "is chosen without", members=np.array([True, False]))
    best = cutwater.max_closure({"app": 5, "db": 0}, requires=[("app", "db")])
    refuses(best, "'app' is chosen without node 'db'", members=frozenset(["app"]))


def test_a_maximum_flow_that_is_not_the_cheapest():
    for ends, sources in (([[0, 1, 1], [1, 2, 2]], 0), ([[1, 0, 3], [2, 1, 1]], [0, 3])):
        best = cutwater.min_cost_max_flow(Network(*ends, 1, costs=[0, 1, 7]), sources, 2)
        assert best.flows.tolist() == [1, 1, 0]
        dearer = best._plan._replace(flows=Amounts(np.array([1, 0, 1])), cost=Fraction(7))
        for prices in [[0, 0, 1, 0], [0, 0, 7, 0], [0, 7, 7, 0], [6, 7, 7, 0]]:
            plan = dearer._replace(prices=Amounts(np.array(prices[: best.network.nodes])))
            refuses(dataclasses.replace(best, cost=7, _plan=plan), "not proved best")


def test_a_global_cut_that_is_the_least_only_one_way_round():
    for ends in (([0, 1], [1, 0]), ([1, 0], [0, 1])):
        cut = cutwater.global_min_cut(Network(*ends, [5, 2]))
        wrong = dataclasses.replace(cut, value=5, _units=5, _side=~cut.source_side)
        refuses(wrong, "a smaller cut may part")


def test_prices_at_which_an_infinite_arc_gains():
    """Its capacity is stored as 0, so it looks full while it carries nothing."""
    best = cutwater.min_cost_flow(Network([0, 0], [1, 1], [math.inf, 1], costs=[1, 5]), [1, -1])
    flows, prices = Amounts(np.array([0, 1])), Amounts(np.array([0, 5]))
    plan = best._plan._replace(cost=Fraction(5), flows=flows, prices=prices)
    refuses(dataclasses.replace(best, cost=5, _plan=plan), "gains, and has room")


def test_a_toll_at_a_node_that_has_room():
    net = Network([0, 1, 0], [1, 2, 2], 1, None, {1: 5}, costs=[1, 1, 5])
    best = cutwater.min_cost_flow(net, [1, 0, -1])
    parts = (Amounts(np.array(part)) for part in ([0, 0, 1], [0, 1, 5], [0, 3, 0]))
    plan = type(best._plan)(Fraction(5), *parts)
    refuses(dataclasses.replace(best, cost=5, _plan=plan), "no such toll")


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ((0, 6), "the price of column 1 does not fit"),
        ((0, [0, 3]), "the price of column 0 does not fit"),
        ((4, 3), "the price of row 0 does not fit"),
        ((-4, 3), "the price of row 0 does not fit"),
        ((0, math.inf), "column 1 may not stay out"),
        ((math.inf, 3), "row 0 may not stay out"),
    ],
)
def test_a_shipment_for_other_costs_of_leftovers(stated, message):
    best = cutwater.transport([[1, 5]], 9, 2, unused_cost=0, unmet_cost=3)
    costs = read_leftover_costs(Nodes(1), Nodes(2), *stated, False)
    refuses(best, message, _stated=best._stated._replace(leftover_costs=costs))
    refuses(best, "it costs 8", cost=2, value=2)


@pytest.mark.parametrize(
    ("solved", "stated", "message"),
    [
        ((0, 3), (0, 6), "not proved best: node 1 should leave more or less demand unmet"),
        ((0, 6), (0, 3), "not proved best: node 1 should leave more or less demand unmet"),
        ((0, 3), (4, 3), "not proved best: node 0 should leave more or less supply unused"),
        ((0, 6), (-4, 6), "not proved best: node 0 should leave more or less supply unused"),
        ((0, 3), (0, math.inf), "node 1 may leave no demand unmet"),
        ((0, 3), (math.inf, 3), "node 0 may leave no supply unused"),
    ],
)
def test_a_plan_for_other_costs_of_leftovers(solved, stated, message):
    net = Network([0, 0], [1, 1], [2, 9], costs=[1, 5])
    best = cutwater.min_cost_flow(net, [9, -4], unused_cost=solved[0], unmet_cost=solved[1])
    costs = read_leftover_costs(Nodes(2), Nodes(2), *stated, False)
    refuses(best, message, _reading=best._reading._replace(leftover_costs=costs))


def test_leftovers_that_are_not_paid_for_or_exceed_the_demand():
    net = Network([1], [0], 1, costs=-9)
    best = cutwater.min_cost_flow(net, [1, -1], unused_cost=2, unmet_cost=3)
    refuses(best, "the flows cost 5", cost=0, value=0)
    flows, left = Amounts(np.array([1])), Amounts(np.array([2, -2]))
    plan = best._plan._replace(cost=Fraction(1), flows=flows, left=left)
    refuses(dataclasses.replace(best, cost=1, _plan=plan), "beyond its limit")


def test_a_flow_for_other_numbers_than_those_given():
    net, wider = (Network([0, 0], [1, 1], [room, 9], costs=[1, 5]) for room in (0.5, 0.75))
    best = cutwater.min_cost_flow(wider, [1.5, -1.5])
    refuses(best, "not those that were given", network=net)
    refuses(best, "not those that were given", _supplies=Amounts(np.array([1.25, -1.25]), 1, float))
