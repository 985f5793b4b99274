"""Partial supplies, marginal costs, updates and explanations, against a linear program."""

import functools
import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from cutwater import (
    InfeasibleError,
    InputError,
    Network,
    UnboundedError,
    max_flow,
    min_cost_flow,
    min_cost_max_flow,
)

INF = math.inf
UNITS = [1, 0.1, Fraction(1, 3), 2**70]


def random_parts(rng, nodes=7, arcs=18):
    lower = rng.integers(0, 3, arcs) * (rng.random(arcs) < rng.choice([0, 0.15]))
    capacities = (lower + rng.integers(0, 6, arcs)).astype(object)
    costs = rng.integers(-2, 9, arcs).astype(object)
    capacities[(rng.random(arcs) < 0.2) & (costs >= 2 * nodes // 3)] = INF
    limits = {
        int(node): int(rng.integers(1, 6)) for node in rng.integers(0, nodes, rng.integers(3))
    }
    ends = rng.integers(0, nodes, (2, arcs))
    return {
        "ends": ends,
        "capacities": capacities,
        "lower": lower,
        "costs": costs,
        "limits": limits,
    }


def network_of(parts, unit=1, nodes=7):
    limits = {node: limit * unit for node, limit in parts["limits"].items()}
    lower, costs = parts["lower"].astype(object) * unit, parts["costs"] * unit
    return Network(
        *parts["ends"], parts["capacities"] * unit, nodes, limits, lower=lower, costs=costs
    )


def by_linear_program(parts, supplies):
    """The most that can be shipped and its least cost, or None. It has a variable for each node."""
    (tails, heads), nodes = parts["ends"], len(supplies)
    leaves, enters = (np.equal.outer(np.arange(nodes), ends) * 1 for ends in (tails, heads))
    limited = list(parts["limits"])
    rooms = np.hstack((leaves, -np.diag(supplies < 0).astype(int)))[limited]
    bounds = [*zip(parts["lower"], parts["capacities"], strict=True)]
    bounds += [(min(supply, 0), max(supply, 0)) for supply in supplies]
    objective = np.append(parts["costs"], -1000 * (supplies > 0)).astype(float)
    equal = np.hstack((leaves - enters, -np.eye(nodes))), np.zeros(nodes)
    found = linprog(objective, rooms, list(parts["limits"].values()), *equal, bounds)
    if found.status:
        return None
    shipped = round(found.x[-nodes:] @ (supplies > 0))
    return shipped, round(found.fun + 1000 * shipped)


@pytest.mark.parametrize("unit", UNITS)
def test_partial_supplies(unit):
    rng = np.random.default_rng(1)
    for _ in range(80):
        parts, supplies = random_parts(rng), rng.integers(-6, 7, 7)
        net, given = network_of(parts, unit), supplies.astype(object) * unit
        if (wanted := by_linear_program(parts, supplies)) is None:
            with pytest.raises((InfeasibleError, UnboundedError)):
                min_cost_flow(net, given, partial=True)
            continue
        best = min_cost_flow(net, given, partial=True)
        found = (supplies.clip(0).sum() - best.unused.sum() / unit, best.cost / unit**2)
        assert found == (pytest.approx(wanted) if unit == 0.1 else wanted)
        assert best.unmet.sum() / unit == pytest.approx(-supplies.clip(max=0).sum() - wanted[0])
        assert len(best.marginal_costs) == 7
        pickle.loads(pickle.dumps(best)).verify()
        best.verify()


def test_marginal_costs_by_solving_again():
    """A new customer, behind a lane so dear that all others are served first, takes the unit."""
    rng, finite = np.random.default_rng(2), 0
    for _ in range(60):
        parts, supplies = random_parts(rng), rng.integers(-4, 7, 7)
        parts["limits"] = {n: limit for n, limit in parts["limits"].items() if supplies[n] <= 0}
        if (before := by_linear_program(parts, supplies)) is None:
            continue
        best = min_cost_flow(network_of(parts), supplies, partial=True)
        for node, marginal in enumerate(best.marginal_costs):
            more = {"ends": np.column_stack((parts["ends"], [node, 7])), "limits": parts["limits"]}
            for key, number in (("capacities", 1), ("lower", 0), ("costs", 200)):
                more[key] = np.append(parts[key], number)
            again = min_cost_flow(network_of(more, nodes=8), [*supplies, -1], partial=True)
            is_served = again.unused.sum() < best.unused.sum()
            assert marginal == (again.cost - 200 - before[1] if is_served else INF)
            finite += is_served
    assert finite > 100


def test_marginal_costs_of_other_flows():
    net = Network.from_edges(
        [
            (
                "s",
                "a",
                5,
            ),
            ("a", "t", 2),
            ("s", "b", 0),
        ],
        costs=[3, 1, 1],
    )
    assert min_cost_max_flow(net, "s", "t").marginal_costs == {"s": 0, "a": 3, "t": INF, "b": INF}
    assert set(min_cost_flow(net, {"s": 1, "t": -1}).marginal_costs.values()) == {INF}


def test_rounding_leaves_nobody_short():
    net = Network.from_edges([("mill", "hub", 3.3), ("hub", "a", 9), ("hub", "b", 9)], costs=1)
    best = min_cost_flow(net, {"mill": 5, "a": -1.1, "b": -2.2}, partial=True)
    assert (best.unused, best.unmet, best.cost) == ({"mill": 1.7}, {}, 6.6)
    best.verify()
    with pytest.raises(InfeasibleError, match="pass partial=True"):
        min_cost_flow(net, {"mill": 5, "a": -1.1, "b": -2.2})


def outcome(solve):
    try:
        return solve()
    except (InfeasibleError, UnboundedError):
        return None


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("goal", ["supplies", "partial", "most"])
def test_a_chain_of_updates_agrees_with_fresh_solves(goal, unit):
    rng, updates = np.random.default_rng(3), 0
    for _ in range(20):
        parts = random_parts(rng, arcs=24)
        supplies = (
            np.array([2, 1, 0, 0, 0, -1, -2], object) * unit * (1 if goal == "supplies" else 3)
        )

        def solve(net, supplies=supplies):
            if goal == "most":
                return min_cost_max_flow(net, [0, 1], 6)
            return min_cost_flow(net, supplies, partial=goal == "partial")

        best = outcome(lambda parts=parts: solve(network_of(parts, unit)))
        for _ in range(5 * (best is not None)):
            arcs, after = rng.choice(24, 2, False), dict(parts)
            key = rng.choice(["capacities", "costs"])
            new = rng.choice(np.array([0, 1, 4, INF, -2 if key == "costs" else 7], object), 2)
            after[key] = parts[key].copy()
            after[key][arcs] = new
            if parts["lower"][arcs].any():
                continue
            fresh = outcome(lambda after=after: solve(network_of(after, unit)))
            found = outcome(lambda b=best, a=arcs, edit={key: new * unit}: b.update(a, **edit))
            assert (found and found.cost) == (fresh and fresh.cost)
            if found:
                found.verify()
                best.verify()
                best, parts, updates = found, after, updates + 1
    assert updates > 20


def test_an_update_takes_other_kinds_of_numbers_and_starts_from_the_old_flow():
    from benchmarks.cost_networks import grid
    from cutwater.kernels.support.steps import steps_so_far

    made = grid(np.random.default_rng(1), 40, 40)
    before, net = steps_so_far(), Network(*made[:3], costs=made.costs)
    best = min_cost_flow(net, made.supplies)
    cold, arc = steps_so_far() - before, int(best.flows.argmax())
    for edit in ({"capacities": 0.5}, {"costs": Fraction(10**6, 7)}, {"capacities": 0}):
        before = steps_so_far()
        after = best.update(arc, **edit)
        warm = steps_so_far() - before
        after.verify()
        assert after.cost == min_cost_flow(after.network, made.supplies).cost > best.cost
    assert warm < cold / 3


def test_bad_updates():
    best = min_cost_flow(Network.from_edges([("a", "b", 5)], False, costs=1), {"a": 1, "b": -1})
    for edit, message in (
        ({}, "new capacities, costs or lower bounds"),
        ({"costs": -1}, "no negative cost"),
        ({"costs": math.nan}, "NaN"),
        ({"lower": 1}, "no lower bound"),
        ({"lower": math.nan}, "new lower bound at place 0 is NaN"),
        ({"costs": 1, "supplies": {"c": 1}}, "'c'"),
        ({"costs": 1, "supplies": {"a": INF}}, "infinite"),
        ({"costs": 1, "supplies": {"a": 2}}, "must add up to 0"),
    ):
        with pytest.raises(InputError, match=message):
            best.update(0, **edit)
    with pytest.raises(InfeasibleError):
        best.update(0, costs=INF)
    with pytest.raises(InputError, match="or new supplies"):
        best.update()
    with pytest.raises(InputError, match="which arcs"):
        best.update(costs=1)
    most = min_cost_max_flow(Network([0], [1], 5, None, {1: 4}, costs=1), 0, 1)
    for edit, message in (
        ({"lower": 6}, "above its capacity"),
        ({"lower": -1}, "a node capacity at one end"),
        ({"lower": INF}, "infinite"),
        ({"lower": 1, "costs": INF}, "force it to carry flow"),
        ({"lower": 1, "supplies": [1, -1]}, "no supplies to change"),
    ):
        with pytest.raises(InputError, match=message):
            most.update(0, **edit)


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("goal", ["supplies", "partial", "priced", "most"])
def test_updates_of_lower_bounds_and_supplies_agree_with_fresh_solves(goal, unit):
    rng, updates = np.random.default_rng(5), 0
    prices = {"unused_cost": -unit, "unmet_cost": {node: node * unit for node in range(1, 7)}}
    options = {"partial": {"partial": True}, "priced": prices}.get(goal, {})

    def solve(parts, supplies):
        if goal == "most":
            return min_cost_max_flow(network_of(parts, unit), [0, 1], 6)
        return min_cost_flow(network_of(parts, unit), supplies.astype(object) * unit, **options)

    for _ in range(15):
        parts, supplies = random_parts(rng, arcs=28), np.array([2, 1, 0, 0, 0, -1, -2])
        best = outcome(functools.partial(solve, parts, supplies))
        for _ in range(5 * (best is not None)):
            arc, nodes = int(rng.integers(28)), rng.choice(7, 2, False)
            after, moved = parts | {"lower": parts["lower"].copy()}, supplies.copy()
            after["lower"][arc] = least = min(int(rng.integers(3)), parts["capacities"][arc])
            edit = {"lower": least * unit}
            if goal != "most":
                moved[nodes] += 2, -2
                edit["supplies"] = {int(node): int(moved[node]) * unit for node in nodes}
            fresh = outcome(functools.partial(solve, after, moved))
            found = outcome(functools.partial(best.update, arc, **edit))
            # Of two tied plans, only one may leave a speck, and so be read again in decimals.
            wanted = fresh and (pytest.approx(fresh.cost) if unit == 0.1 else fresh.cost)
            assert (found and found.cost) == wanted
            if found:
                found.verify()
                best.verify()
                best, parts, supplies, updates = found, after, moved, updates + 1
    assert updates > 15


def test_an_update_may_turn_an_arc_backwards():
    best = min_cost_flow(Network([0, 0], [1, 1], 9, costs=[1, 5]), [3, -3])
    after = best.update(1, capacities=-1, lower=-2)
    assert (after.flows.tolist(), after.verify()) == ([5, -2], None)
    assert after.update(1, capacities=9, lower=0).flows.tolist() == [3, 0]


def test_new_numbers_reach_the_table_and_the_graph():
    lanes = pd.DataFrame({"from": "a", "to": "b", "lower": 0, "cost": [1, 5]})
    after = min_cost_flow(lanes, {"a": 3, "b": -3}).update(1, lower=2)
    assert after.to_frame()[["lower", "flow"]].to_numpy().tolist() == [[0, 1], [2, 2]]
    graph = nx.DiGraph([("a", "b", {"weight": 2})])
    nx.set_node_attributes(graph, {"a": -9, "b": 2}, "demand")
    after = min_cost_flow(graph, unused_cost=0).update(supplies=pd.Series({"b": -5}))
    assert after.cost == min_cost_flow(after.network, unused_cost=0).cost == 10


def test_an_update_to_unequal_totals_names_only_what_update_can_do():
    best = min_cost_flow(Network([0], [1], [5], costs=[1]), [3, -3])
    with pytest.raises(InfeasibleError, match=r"add up to 1\. Change another supply to match"):
        best.update(supplies={0: 4})


def test_supplies_that_an_update_keeps_have_their_old_rounding():
    net = Network([0, 0, 0], [1, 2, 3], INF, costs=1)
    best = min_cost_flow(net, np.float32([0.3, -0.1, -0.2, 0]))
    assert best.update(supplies={3: 0.0}).cost == pytest.approx(0.3)


def roster():
    """Ann must work 3 shifts, but is free for only 2."""
    staff = [f"p{number}" for number in range(20)]
    rows = [("pool", "Ann", 5, 3), ("Ann", "mon", 1, 0), ("Ann", "tue", 1, 0)]
    rows += [row for p in staff for row in (("pool", p, 5, 0), (p, "mon", 1, 0), (p, "tue", 1, 0))]
    rows += [("mon", "done", 5, 0), ("tue", "done", 5, 0)]
    return Network.from_edges([row[:3] for row in rows], lower=[row[3] for row in rows], costs=1)


@pytest.mark.parametrize(
    "solve",
    [
        lambda net: min_cost_flow(net, {"pool": 10, "done": -10}),
        lambda net: min_cost_flow(net, {"pool": 99, "done": -10}, partial=True),
        lambda net: max_flow(net, "pool", "done"),
    ],
)
def test_the_smaller_side_and_its_bounds_are_named(solve):
    with pytest.raises(InfeasibleError, match="Ann must take 3, but can pass on only 2") as caught:
        solve(roster())
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.nodes, error.arcs, error.shortfall) == ({"Ann"}, [0, 1, 2], 1)
    assert "at least 3 on the arc from 'pool' to 'Ann'; at most 1 on" in str(error)


def test_a_full_node_and_a_graphs_edges_are_named():
    graph = nx.DiGraph([("s", "Hub"), ("Hub", "t")])
    nx.set_node_attributes(graph, {"Hub": 2}, "room")
    with pytest.raises(InfeasibleError, match="at most 2 through Hub"):
        min_cost_flow(Network.from_networkx(graph, False, "room"), {"s": 3, "t": -3})
    with pytest.raises(
        InfeasibleError, match="node 't' must receive 3, but can get only 2"
    ) as caught:
        min_cost_flow(nx.DiGraph([("s", "t", {"capacity": 2})]), {"s": 3, "t": -3})
    assert caught.value.arcs == [("s", "t")]


def test_the_named_bounds_account_for_the_shortfall():
    rng, seen = np.random.default_rng(4), 0
    for _ in range(100):
        parts, supplies = random_parts(rng) | {"limits": {}}, rng.integers(-6, 7, 7)
        supplies[0] -= supplies.sum()
        if (wanted := by_linear_program(parts, supplies)) and wanted[0] == supplies.clip(0).sum():
            continue
        with pytest.raises(InfeasibleError) as caught:
            min_cost_flow(network_of(parts), supplies)
        error, sign = caught.value, 1 if "pass on only" in str(caught.value) else -1
        is_full = np.isin(parts["ends"][int(sign < 0)][error.arcs], list(error.nodes))
        bounds = np.where(is_full, -parts["capacities"][error.arcs], parts["lower"][error.arcs])
        assert sign * supplies[list(error.nodes)].sum() + bounds.sum() == error.shortfall
        seen += 1
    assert seen > 30


@pytest.mark.parametrize(("one", "other", "both"), [(1.1, 2.2, 3.3), (0.1, 0.2, 0.3), (1, 2, 3)])
def test_a_speck_of_room_is_not_spare_capacity(one, other, both):
    net = Network([0, 0, 0], [1, 1, 1], [one, other, 9], costs=[1, 1, 100])
    best = min_cost_flow(net, [9, -both], partial=True)
    assert (best.marginal_costs.tolist(), best.verify()) == ([0, 100], None)
