"""Floats and fractions are proved without solving again, on problems large enough to be merged."""

import graphlib
import pickle
from fractions import Fraction

import numpy as np
import pytest

from benchmarks import networks
from cutwater import Network, max_closure, max_flow, max_independent_set, place
from cutwater.engine.flow import arc_list, forest_state, listing
from cutwater.engine.rounding import rounded_network
from cutwater.engine.rounding.refinement import Refinement
from cutwater.exact.amounts import Amounts

pytestmark = pytest.mark.usefixtures("full_policy")

SPREADS = {
    "plain": lambda rng, shape: rng.random(shape),
    "wide": lambda rng, shape: np.exp(-(rng.exponential(1, shape) ** 4) * 20),
    "tied": lambda rng, shape: rng.choice([0.1, 0.2, 0.3, 1e-30], shape),
    "subnormal": lambda rng, shape: rng.random(shape) * rng.choice([1e-320, 1e-300], shape),
}
spreads = pytest.mark.parametrize("spread", SPREADS)


def prove_without_solving(result, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(rounded_network, "solve_network")
        patch.delattr(rounded_network, "solve_closure")
        result.verify()
    pickle.loads(pickle.dumps(result)).verify()


@spreads
@pytest.mark.parametrize("shuffle", [False, True])
def test_networks(monkeypatch, spread, shuffle):
    rng = np.random.default_rng(1)
    for arcs in (
        networks.image(rng, 40, 40),
        networks.random_levels(rng, 30, 30),
        networks.image(rng, 140, 140),
    ):
        arcs = networks.shuffled(rng, arcs) if shuffle else arcs
        capacities = arcs.capacities * SPREADS[spread](rng, len(arcs.tails))
        flow = max_flow(Network(arcs.tails, arcs.heads, capacities), arcs.source, arcs.sink)
        prove_without_solving(flow, monkeypatch)
        assert flow.saturated[flow.cut.arcs].all()
        assert (flow.flows[flow.saturated] == capacities[flow.saturated]).all()
        sorter = graphlib.TopologicalSorter()
        for arc in np.flatnonzero(flow.flows).tolist():
            sorter.add(int(arcs.heads[arc]), int(arcs.tails[arc]))
        sorter.prepare()


@spreads
def test_closures_and_independent_sets(monkeypatch, spread):
    rng = np.random.default_rng(2)
    weights = SPREADS[spread](rng, 2000) * rng.choice([-1, 1], 2000)
    prove_without_solving(max_closure(weights, *rng.integers(0, 2000, (2, 2500))), monkeypatch)
    sides = SPREADS[spread](rng, (2, 300))
    prove_without_solving(max_independent_set(rng.random((300, 300)) < 0.01, *sides), monkeypatch)


@spreads
def test_a_board_lists_none_but_its_undecided_arcs(monkeypatch, spread):
    def listed(cells, touching):
        return listing.listed(cells, touching)

    weights = SPREADS[spread](np.random.default_rng(3), (50, 60))
    expected = place(weights, method="dinic")
    expected.verify()
    monkeypatch.setattr(forest_state, "listed", listed)
    best = place(weights)
    assert best.value == expected.value
    prove_without_solving(best, monkeypatch)


def test_unrelated_fractions_get_no_common_denominator():
    rng = np.random.default_rng(4)
    arcs = networks.bipartite(rng, 500, 4)
    capacities = [Fraction(*pair) for pair in rng.integers(1, 10**6, (len(arcs.tails), 2)).tolist()]
    flow = max_flow(Network(arcs.tails, arcs.heads, capacities), arcs.source, arcs.sink)
    flow.verify()
    assert flow.value == sum(capacities[arc] for arc in flow.cut.arcs)
    assert len(pickle.dumps(flow)) < 400 * len(capacities)


def test_saturated_sees_what_rounding_hides():
    flow = max_flow(Network([0, 1, 1], [1, 2, 2], [1 + 2**-52, 1.0, 2**-52 - 2**-90]), 0, 2)
    assert (flow.flows[0], flow.saturated[0]) == (1 + 2**-52, False)
    undirected = Network.from_edges([("t", "a", 0.5), ("s", "a", 1)], directed=False)
    assert max_flow(undirected, "s", "t").saturated.tolist() == [True, False]


def test_an_arc_that_no_rounded_flow_can_fill_may_still_be_the_cut():
    """Rounded, nothing leaves node 0 and the thin arc seems to have no limit."""
    crumbs, thin = [2**-60] * 40, 2**-56
    capacities = [*crumbs, thin, 1.0, 1.0]
    first = rounded_network.solve_rounded(
        arc_list.ArcList(
            *np.array([[0] * 40 + [1, 2, 3], [1] * 40 + [2, 4, 4]], np.int32),
            np.array([1, 0, 0, 0, 2], np.uint8),
        ),
        Amounts(np.array(capacities), kind=float),
        "auto",
        Fraction(1),
    )
    assert isinstance(first.state, forest_state.ForestState)
    assert Refinement(first).source_side().tolist() == [True, True, False, False, False]


def test_chains_of_tiny_capacities():
    rng = np.random.default_rng(5)
    for _ in range(1500):
        tails, heads = rng.integers(0, 8, (2, 14))
        capacities = np.ldexp(rng.random(14), rng.choice([0, -52, -55, -57, -60, -115], 14))
        max_flow(Network(tails, heads, capacities, 8), 0, 1).verify()
