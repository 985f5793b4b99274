"""Negative bounds, forbidden arcs, and models that fit only in the decimals that were typed."""

import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from cutwater import InfeasibleError, Network, max_flow, min_cost_flow, min_cost_max_flow


def test_flow_may_run_backward():
    net = Network([1, 2], [0, 1], [-1, 4], lower=[-5, -3], costs=[-1, -2])
    best, flow = min_cost_flow(net, [2, 0, -2]), max_flow(net, 0, 2)
    assert (best.cost, best.flows.tolist(), best.verify()) == (6, [-2, -2], None)
    assert (flow.value, flow.paths(), flow.verify()) == (3, [([0, 1, 2], 3)], None)
    assert flow.update(0, -2).value == 3


def test_negative_bounds_in_a_file(run):
    text = "p min 2 1\nn 1 2\nn 2 -2\na 2 1 -5 -1 3\n"
    assert run("flow --flows", text) == (0, "-6\nflow 2 1 -2\n", "")
    with open("solution.json", "w") as file:
        file.write(run("flow --json", text).out)
    assert run("check input.txt solution.json").code == 0


@pytest.mark.parametrize("directed", [True, False])
def test_an_infinite_cost_forbids_its_arc(directed):
    net = Network.from_edges([("s", "t", math.inf), ("s", "t", 4)], directed, costs=[math.inf, 3])
    best, most = min_cost_flow(net, {"s": 2, "t": -2}), min_cost_max_flow(net, "s", "t")
    assert (best.cost, best.flows.tolist(), best.verify()) == (6, [0, 2], None)
    assert (most.value, most.cost, most.verify()) == (4, 12, None)
    assert (net.capacities.tolist(), net.costs.tolist()) == ([math.inf, 4], [math.inf, 3])
    flow = max_flow(net, "s", "t")
    assert (flow.saturated.tolist(), flow.cut.arcs.tolist(), flow.verify()) == (
        [False, True],
        [1],
        None,
    )
    after = max_flow(net, "s", "t").update([0, 1], [7, 5])
    assert (after.value, after.network.capacities.tolist()) == (5, [7, 5])
    with pytest.raises(InfeasibleError):
        min_cost_flow(net, {"s": 5, "t": -5})


def test_an_infinite_cost_in_a_file(run):
    assert run("flow", "p min 2 2\nn 1 2\nn 2 -2\na 1 2 -1 9 inf\na 1 2 0 9 4\n") == (0, "8\n", "")


@pytest.mark.parametrize("float_type", [float, np.float32])
@pytest.mark.parametrize("spare", [6.7, 10 - 1.1 - 2.2])
@pytest.mark.parametrize("costs", [None, 1])
def test_demands_that_just_fit_a_lane_as_typed(float_type, spare, costs):
    lanes = np.array([3.3, 9, 9, 99], float_type)
    by_arc = Network([0, 1, 1, 0], [1, 2, 3, 4], lanes, costs=costs)
    by_node = Network([0, 1, 1, 0], [1, 2, 3, 4], 99, None, {1: lanes[0]}, costs=costs)
    for net in (by_arc, by_node):
        best = pickle.loads(pickle.dumps(min_cost_flow(net, [10, 0, -1.1, -2.2, -spare])))
        assert best.flows.tolist() == pytest.approx([3.3, 1.1, 2.2, 6.7], rel=1e-15)
        best.verify()
        with pytest.raises(InfeasibleError):
            min_cost_flow(net, [10, 0, -1.1, -2.20001, -6.69999])


def test_lower_bounds_that_just_fit_as_typed():
    net = Network([0, 1, 1], [1, 2, 2], [3.3, 9, 9], lower=[0, 1.1, 2.2], costs=1)
    for flow in (
        max_flow(net, 0, 2),
        min_cost_max_flow(net, 0, 2),
        max_flow(net, 0, 2).update(1, 8),
    ):
        assert (flow.value, flow.flows.tolist(), flow.verify()) == (3.3, [3.3, 1.1, 2.2], None)
    with pytest.raises(InfeasibleError):
        max_flow(net, 0, 2).update(0, 3.2999999999999994)


def test_random_models_that_fit_in_tenths():
    rng = np.random.default_rng(0)
    for _ in range(60):
        (tails, heads), flows = rng.integers(0, 5, (2, 9)), rng.integers(0, 40, 9)
        supplies = np.bincount(tails, flows, 5) - np.bincount(heads, flows, 5)
        bounds = flows + rng.choice([0, 0, 5], 9), flows * (rng.random(9) < 0.3)
        costs = rng.integers(0, 5, 9)
        whole, tenths = (
            min_cost_flow(
                Network(tails, heads, bounds[0] / unit, 5, lower=bounds[1] / unit, costs=costs),
                supplies / unit,
            )
            for unit in (1, 10)
        )
        assert (tenths.cost, tenths.verify()) == (pytest.approx(whole.cost / 10), None)


def test_each_supply_gives_way_by_its_own_rounding_at_most():
    count = 10_000
    net = Network(np.arange(count), np.arange(count) + count, math.inf, costs=1)
    supplies = np.repeat(np.float32([1000.5, -1000.5]), count)
    supplies[0] += 2
    with pytest.raises(InfeasibleError, match=r"add up to 2\.0"):
        min_cost_flow(net, supplies)
    supplies[0] -= 2
    supplies[:100] = np.nextafter(supplies[:100], np.float32("inf"))
    best = min_cost_flow(net, supplies)
    assert (abs(best.flows - 1000.5).max() < 1e-4, best.verify()) == (True, None)


def test_thirds_in_float32():
    net, thirds = Network([0, 1, 2], [3, 3, 3], 1, costs=1), np.full(3, 1 / 3, np.float32)
    assert min_cost_flow(net, [*thirds, -1.0]).cost == pytest.approx(1, rel=1e-15)
    with pytest.raises(InfeasibleError, match="as to float32, pass them in that type"):
        min_cost_flow(net, np.append(thirds.astype(float), -1.0))


@pytest.mark.parametrize("unit", [1, 0.5, Fraction(1, 3)])
def test_supplies_that_do_not_add_up(unit):
    for sign in (1, -1):
        with pytest.raises(InfeasibleError, match="add up to 0") as caught:
            min_cost_flow(Network([0], [1], 9), [3 * sign * unit, -sign * unit])
        assert (caught.value.nodes, caught.value.shortfall) == ({0}, 2 * unit)


def test_the_cut_of_a_cheapest_flow_is_drawn_with_that_flow():
    from matplotlib.figure import Figure

    for costs, drawn in (([0, 1, 7], ["2/2", "2/2", "0/3"]), ([0, 7, 1], ["2/2", "0/2", "2/3"])):
        best = min_cost_max_flow(Network([0, 1, 1], [1, 2, 2], [2, 2, 3], costs=costs), 0, 2)
        texts = [text.get_text() for text in best.cut.plot(Figure().add_subplot()).texts]
        assert [text for text in texts if "/" in text] == drawn


def test_the_backend_counts_parallel_edges():
    graph = nx.MultiGraph([(0, 1), (0, 1)])
    assert nx.edge_connectivity(graph, backend="cutwater") == 2
    assert nx.edge_connectivity(graph, 0, 1, backend="cutwater") == 2
