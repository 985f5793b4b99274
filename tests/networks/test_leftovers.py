"""Costs of unused supply and unmet demand, against brute force and a linear program."""

import itertools
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from cutwater import InfeasibleError, InputError, Network, UnboundedError, min_cost_flow
from tests.networks.test_plans import network_of, outcome, random_parts

INF = math.inf
UNITS = [1, 0.1, Fraction(1, 3), Decimal("0.1"), 2**70]


def random_prices(rng, nodes=7):
    """The two costs, of which none, some or all are infinite."""
    prices = rng.integers(-3, 12, (2, nodes)).astype(object)
    prices[rng.random((2, nodes)) < rng.choice([0, 0, 0.3, 1], (2, 1))] = INF
    return prices


def times(numbers, unit):
    return np.array([INF if n == INF else int(n) * unit for n in numbers], object)


def solve(parts, supplies, prices, unit=1):
    scaled = {key: times(parts[key], unit) for key in ("capacities", "lower", "costs")}
    limits = {node: limit * unit for node, limit in parts["limits"].items()}
    net = network_of(parts | scaled | {"limits": limits}, nodes=len(supplies))
    unused, unmet = (times(side, unit) for side in prices)
    return min_cost_flow(net, times(supplies, unit), unused_cost=unused, unmet_cost=unmet)


def by_linear_program(parts, supplies, prices):
    """The least cost, or None. It has a variable for what each node leaves over."""
    nodes, limited = len(supplies), list(parts["limits"])
    leaves, enters = (np.equal.outer(np.arange(nodes), ends) * 1 for ends in parts["ends"])
    price = np.where(supplies > 0, *prices).astype(float)
    most = np.where(price == INF, 0, abs(supplies))
    rooms = np.pad(np.vstack((leaves[limited], enters[limited])), ((0, 0), (0, nodes)))
    found = linprog(
        np.append(parts["costs"], np.where(most, price, 0)).astype(float),
        rooms,
        2 * list(parts["limits"].values()),
        np.hstack((leaves - enters, np.diag(np.sign(supplies)))),
        supplies,
        [*zip(parts["lower"], parts["capacities"], strict=True), *((0, n) for n in most)],
    )
    return None if found.status else round(found.fun)


def require_cost(best, wanted, unit):
    assert (best is None) == (wanted is None)
    if best is not None:
        assert best.cost == (pytest.approx(wanted * unit**2) if unit == 0.1 else wanted * unit**2)
        assert len(best.marginal_costs) == best.network.nodes
        best.verify()


@pytest.mark.parametrize("unit", UNITS)
def test_against_a_linear_program(unit):
    rng, solved = np.random.default_rng(1), 0
    for _ in range(120):
        problem = random_parts(rng), rng.integers(-6, 7, 7), random_prices(rng)
        best = outcome(lambda problem=problem: solve(*problem, unit))
        require_cost(best, by_linear_program(*problem), unit)
        if best is not None:
            assert type(best.cost) is type(unit)
            pickle.loads(pickle.dumps(best)).verify()
            solved += 1
    assert solved > 40


def test_against_every_flow():
    rng = np.random.default_rng(2)
    for _ in range(150):
        (tails, heads), costs = rng.integers(0, 4, (2, 5)), rng.integers(-2, 6, 5)
        supplies, prices = rng.integers(-3, 4, 4), random_prices(rng, 4)
        price, plans = np.where(supplies > 0, *prices), {}
        for flows in itertools.product(range(3), repeat=5):
            left = supplies - np.bincount(tails, flows, 4) + np.bincount(heads, flows, 4)
            if ((supplies.clip(max=0) <= left) & (left <= supplies.clip(0))).all():
                plans[flows] = costs @ flows + abs(left[left != 0]) @ price[left != 0], left
        least = min((cost for cost, _ in plans.values()), default=INF)
        net = Network(tails, heads, 2, 4, costs=costs)
        if least == INF:
            with pytest.raises(InfeasibleError):
                min_cost_flow(net, supplies, unused_cost=prices[0], unmet_cost=prices[1])
            continue
        best = min_cost_flow(net, supplies, unused_cost=prices[0], unmet_cost=prices[1])
        cost, left = plans[tuple(best.flows)]
        assert best.cost == cost == least
        assert (best.unused - best.unmet).tolist() == left.tolist()


def test_a_marginal_cost_is_what_one_more_unit_of_demand_adds():
    rng, finite = np.random.default_rng(3), 0
    for _ in range(60):
        parts, supplies, prices = random_parts(rng), rng.integers(-5, 6, 7), random_prices(rng)
        if (best := outcome(lambda p=(parts, supplies, prices): solve(*p))) is None:
            continue
        # A sender that ships nothing could get the unit more cheaply than from its own supply.
        for node in np.flatnonzero((supplies <= 0) | (best.unused < supplies)):
            after = by_linear_program(parts, supplies - (np.arange(7) == node), prices)
            assert best.marginal_costs[node] == (INF if after is None else after - best.cost)
            finite += after is not None
    assert finite > 100


LANES = [
    ("Leeds", "Hub", 9, 1),
    ("Hub", "York", 9, 1),
    ("Hub", "Kent", 9, 6),
    ("Bath", "Ely", 9, 2),
]
NET = Network.from_edges([lane[:3] for lane in LANES], costs=[lane[3] for lane in LANES])
STOCK = {"Leeds": 8, "Bath": 9, "York": -5, "Kent": -5, "Ely": -1}


def test_the_customers_who_cannot_be_served_are_named():
    with pytest.raises(InfeasibleError) as caught:
        min_cost_flow(NET, STOCK, unused_cost=0)
    assert (caught.value.nodes, caught.value.shortfall) == ({"York", "Kent"}, 2)
    assert str(caught.value) == (
        "no flow fits: the nodes 'York', 'Kent' together must receive 10, but can get only 8, "
        "which leaves 2 unmet. The bounds at fault are a supply of 8 at Leeds"
    )
    with pytest.raises(InfeasibleError, match=r"Bath must send 9, .* 8 unused.*demand of 1 at Ely"):
        min_cost_flow(NET, STOCK, unmet_cost=9)


def test_the_shortfall_is_what_the_fullest_plan_leaves_unmet():
    rng, seen = np.random.default_rng(4), 0
    for _ in range(100):
        parts = random_parts(rng) | {"lower": np.zeros(18, int), "costs": np.ones(18, int)}
        net, supplies = network_of(parts), rng.integers(-6, 7, 7)
        if (unmet := min_cost_flow(net, supplies, partial=True).unmet).any():
            with pytest.raises(InfeasibleError) as caught:
                min_cost_flow(net, supplies, unused_cost=0)
            named = list(caught.value.nodes)
            assert caught.value.shortfall == unmet.sum() == unmet[named].sum()
            assert (supplies[named] < 0).all()
            seen += 1
    assert seen > 30


@pytest.mark.parametrize(
    "form",
    [
        dict,
        pd.Series,
        lambda prices: list(prices.items()),
        lambda prices: pd.DataFrame({"node": list(prices), "unmet_cost": list(prices.values())}),
    ],
)
def test_costs_by_name(form):
    best = min_cost_flow(NET, STOCK, unused_cost=0, unmet_cost=form({"York": 9, "Kent": 4}))
    assert (best.cost, best.unmet, best.unused) == (32, {"Kent": 5}, {"Leeds": 3, "Bath": 8})
    best.verify()


def test_a_graph_with_its_own_demands():
    graph = nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 5})])
    nx.set_node_attributes(graph, {"a": -9, "b": 2, "c": 3}, "demand")
    best = min_cost_flow(graph, unused_cost=-1, unmet_cost=6)
    assert (best.cost, best.unmet, best.unused) == (15, {"c": 3}, {"a": 7})
    best.verify()
    graph.nodes["c"]["unmet_cost"] = 6
    with pytest.raises(InputError, match="give it as unused_cost or unmet_cost"):
        min_cost_flow(graph, unused_cost=-1)


def test_a_network_whose_arcs_are_free():
    best = min_cost_flow(Network([0, 0], [1, 2], 9), [3, -2, -2], unmet_cost=[0, 0.5, 2])
    assert (best.cost, best.unmet.tolist(), best.verify()) == (0.5, [0, 1, 0], None)


@pytest.mark.parametrize("prices", [{"unused_cost": 0}, {"unmet_cost": 9}])
@pytest.mark.parametrize("float_type", [np.float64, np.float32])
def test_totals_that_nearly_balance_leave_nothing_over(prices, float_type):
    rng = np.random.default_rng(5)
    net = Network(*np.array([(a, b) for a in range(4) for b in range(4, 8)]).T, INF, costs=1)
    for _ in range(20):
        shares = rng.random((2, 4)).astype(float_type)
        shares /= shares.sum(axis=1, keepdims=True)
        best = min_cost_flow(net, np.append(shares[0], -shares[1]), **prices)
        assert (best.unused.any(), best.unmet.any(), best.verify()) == (False, False, None)


def test_rounding_makes_no_shortage():
    net = Network([0, 0, 3], [1, 2, 4], INF, costs=1)
    for prices in ({}, {"unmet_cost": 9}):
        best = min_cost_flow(net, [3.3, -1.1, -2.2, 5, -1], unused_cost=0, **prices)
        assert (best.unused.tolist(), best.unmet.any()) == ([0, 0, 0, 4, 0], False)
        best.verify()
    rng = np.random.default_rng(6)
    for one, other in rng.random((30, 2)):
        best = min_cost_flow(net, [one + other, -one, -other, 5, -1], unused_cost=0)
        assert (best.cost, best.verify()) == (pytest.approx(one + other + 1), None)


def test_a_cycle_that_gains_is_still_unbounded():
    with pytest.raises(UnboundedError):
        min_cost_flow(Network([0, 1], [1, 0], INF, costs=-1), [1, 0], unused_cost=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unused_cost": 0, "partial": True}, "leave out partial=True"),
        ({"unmet_cost": {"York": -INF}}, "unmet_cost of node 'York' is minus infinity"),
        ({"unmet_cost": math.nan}, "NaN"),
        ({"unmet_cost": None}, "missing"),
        ({"unmet_cost": {"Yrok": 1}}, "Yrok"),
        ({"unused_cost": [1, 2]}, "must map names to numbers"),
        ({"unused_cost": INF}, "unused_cost=0"),
    ],
)
def test_bad_costs(options, message):
    with pytest.raises(InputError, match=message):
        min_cost_flow(NET, STOCK, **options)


def test_too_much_demand_points_to_its_price():
    with pytest.raises(InfeasibleError, match="pass unmet_cost"):
        min_cost_flow(NET, {"Leeds": 1, "York": -2})
