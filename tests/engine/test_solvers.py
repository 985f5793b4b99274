"""Every solver on every form of the general state, alone and after any other."""

import itertools

import numpy as np
import pytest
from oracles import scipy_escapes, scipy_flow

from benchmarks import shapes
from cutwater import Network, escape, max_closure, max_flow, min_cut, place
from cutwater.engine.flow import excess_form, policy, puzzle_policy, solvers
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.decomposition import exact_flows_of, settle
from cutwater.engine.flow.listed_state import listed_state
from cutwater.engine.flow.listing import ListedProblem
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.lattice import Lattice

SOLVERS = [
    solvers.incremental_bfs,
    solvers.pseudoflow,
    solvers.gather,
    solvers.backward(solvers.pseudoflow),
]


def random_network(rng, form):
    """Nodes 0 and 1 are the source and the sink."""
    nodes = int(rng.integers(6, 200))
    inner = np.arange(2, nodes)
    offsets = rng.permutation([1, -1, 3, -3, 4])[: rng.integers(2, 6)]
    tails, heads = np.repeat(inner, len(offsets)), (inner[:, None] + offsets).ravel()
    kept = (heads >= 2) & (heads < nodes)
    tails, heads = tails[kept], heads[kept]
    if form == "any":
        tails, heads = rng.integers(0, nodes, (2, 3 * nodes))
    elif form == "renumbered":
        number = np.r_[0, 1, rng.permutation(inner)]
        tails, heads = number[tails], number[heads]
    gains = rng.integers(-20, 20, nodes - 2) * (rng.random(nodes - 2) < rng.choice([0.1, 1]))
    return (
        nodes,
        np.r_[tails, np.where(gains > 0, 0, inner)].astype(np.int32),
        np.r_[heads, np.where(gains > 0, inner, 1)].astype(np.int32),
        np.r_[rng.integers(0, rng.choice([3, 30]), len(tails)), abs(gains)],
    )


@pytest.mark.parametrize("layout", ["any", "lattice", "renumbered"])
@pytest.mark.parametrize(("first", "second"), list(itertools.product(SOLVERS, repeat=2)))
def test_any_solver_finishes_what_another_began(monkeypatch, layout, first, second):
    monkeypatch.setattr(excess_form, "SAMPLE", 100)
    rng, met = np.random.default_rng(len(layout)), 0
    for _ in range(60):
        nodes, tails, heads, capacities = random_network(rng, layout)
        scale, role = rng.choice([1, 2**35]), np.array([1, 2] + [0] * (nodes - 2), np.uint8)
        arcs = ArcList(tails, heads, role)
        scattered = excess_form.Layout(scattered=True) if layout == "renumbered" else None
        form = excess_form.ExcessForm(ListedProblem(arcs, capacities * scale), scattered)
        state = listed_state(form)
        met += {
            "lattice": isinstance(state.graph, Lattice),
            "renumbered": state.shifts is not None,
        }.get(layout, True)
        first(state, StepCounter(int(rng.integers(0, 6 * state.size))))
        assert second(state, StepCounter())
        value = scipy_flow(nodes, tails, heads, capacities, 0, 1) * int(scale)
        assert form.supply - state.stranded() == value
        sides = [state.source_side(), ~state.sink_side()]
        for side in sides + ([] if state.side is None else [state.side[state.own] != 0]):
            side[:2] = True, False
            assert capacities[arcs.leaving(side)].sum() * scale == value
        exact = exact_flows_of(arcs, state.flows())
        settle(arcs, exact)
        flows = exact.wholes[: len(tails)]
        assert ((flows >= 0) & (flows <= capacities * scale)).all()
        gains = np.bincount(heads, flows, nodes) - np.bincount(tails, flows, nodes)
        assert gains.tolist() == [-value, value] + [0] * (nodes - 2)
    assert met > 15


@pytest.fixture(params=[0.01, 0.5, 3])
def impatient(request, monkeypatch):
    for name in ("LOCAL", "PSEUDOFLOW", "DINIC"):
        monkeypatch.setattr(policy, f"{name}_BUDGET", request.param)
    monkeypatch.setattr(policy, "TURNS", [(solver, request.param) for solver, _ in policy.TURNS])
    monkeypatch.setattr(puzzle_policy, "QUEUE_BUDGET", request.param)
    monkeypatch.setattr(excess_form, "SAMPLE", 100)
    return np.random.default_rng(int(100 * request.param))


def test_networks_survive_handing_over(impatient):
    for form in ["any", "lattice"] * 30:
        nodes, tails, heads, capacities = random_network(impatient, form)
        capacities[(tails > 1) & (heads > 1)] *= impatient.choice([1, 10_000])
        net = Network(tails, heads, capacities * impatient.choice([1, 2**35, 0.1]), nodes)
        for side in ("smallest", "largest"):
            cut, expected = min_cut(net, 0, 1, side), min_cut(net, 0, 1, side, "dinic")
            assert (cut.value, cut.arcs.tolist()) == (expected.value, expected.arcs.tolist())
            cut.verify()


def test_boards_and_closures_survive_handing_over(impatient):
    for scale in [1, 2**35, 0.1] * 10:
        weights = impatient.integers(0, 50, impatient.integers(1, 25, 2)) * scale
        best = place(weights)
        assert best.value == place(weights, method="dinic").value
        best.verify()
        nodes, tails, heads, _ = random_network(impatient, "lattice")
        max_closure(impatient.integers(-9, 9, nodes) * scale, tails, heads).verify()


@pytest.mark.parametrize("scale", [1, 2**40, 0.1])
@pytest.mark.parametrize("extra", [0, 40])
def test_trees_and_sparse_networks(scale, extra):
    rng, nodes = np.random.default_rng(extra), 1500
    for reach in (1, 5, 1000):
        children = np.arange(1, nodes - 100)
        ends = np.array([children, np.maximum(children - rng.integers(1, reach + 1, 1399), 0)])
        tails, heads = rng.permuted(np.c_[ends, rng.integers(0, nodes, (2, extra))], axis=0)
        weights = rng.integers(-9, 10, nodes) * scale
        for side in ("smallest", "largest"):
            best = max_closure(weights, tails, heads, side=side)
            best.verify()
        inner, gains = np.arange(nodes), weights > 0
        net = Network(
            np.r_[tails, np.where(gains, nodes, inner)],
            np.r_[heads, np.where(gains, inner, nodes + 1)],
            np.r_[rng.integers(0, 20, len(tails)) * scale, abs(weights)],
        )
        max_flow(net, nodes, nodes + 1).verify()


@pytest.mark.parametrize("seed", range(6))
def test_push_relabel_searches_a_part_of_a_long_network(seed):
    rng = np.random.default_rng(seed)
    long = (shapes.levels, shapes.line, shapes.evacuation)[seed % 3](rng, 4000)
    role = np.r_[np.zeros(long.source, np.uint8), np.uint8([1, 2])]
    arcs = ArcList(long.tails.astype(np.int32), long.heads.astype(np.int32), role)
    state = listed_state(form := excess_form.ExcessForm(ListedProblem(arcs, long.capacities)))
    assert solvers.push_relabel(state, StepCounter())
    assert form.supply - state.stranded() == scipy_flow(*long[:4], long.source, long.sink)


def test_rooms_survive_handing_over(impatient):
    for tallest in [3, 3, 200] * 20:
        heights = impatient.integers(0, tallest, impatient.integers(1, 20, 2))
        occupied = impatient.random(heights.shape) < impatient.random()
        exits = impatient.choice([None, True]) and impatient.random(heights.shape) < 0.02
        room = heights, occupied, int(impatient.integers(1, 4)), "euclidean", exits
        out = escape(*room)
        assert out.escaped == scipy_escapes(*room)
        out.verify()


@pytest.mark.parametrize("stray", [(5, 6), (5, 900)])
def test_an_arc_that_fits_no_lattice_is_not_lost(stray):
    chain = np.arange(3000)
    tails, heads = np.r_[chain[:-1], stray[0], 0], np.r_[chain[1:], stray[1], 5]
    capacities = np.r_[np.where(chain[:-1] == 5, 1, 9), 3, 2]
    flow = max_flow(Network(tails, heads, capacities), 0, 2999)
    assert flow.value == 4
    flow.verify()


@pytest.mark.parametrize("cycles", [0, 1, 40])
@pytest.mark.parametrize("order", ["paired", "grouped", "shuffled"])
def test_networks_with_as_many_arcs_in_as_out(order, cycles):
    """Only some of them have an opposite for every arc, and only some of those show it."""
    rng, nodes = np.random.default_rng(cycles), 400
    ends = rng.integers(2, nodes, (2, 700))
    arcs = np.stack((ends, ends[::-1]), axis=2 if order == "paired" else 1).reshape(2, -1)
    rings = rng.integers(2, nodes, (cycles, 3))
    arcs = np.c_[arcs, [rings.ravel(), np.roll(rings, 1, axis=1).ravel()]]
    arcs = np.c_[arcs, [[0] * 20 + [*range(30, 50)], [*range(2, 22)] + [1] * 20]]
    tails, heads = rng.permutation(arcs, axis=1) if order == "shuffled" else arcs
    capacities = rng.integers(0, 9, len(tails))
    flow = max_flow(Network(tails, heads, capacities), 0, 1)
    assert flow.value == scipy_flow(nodes, tails, heads, capacities, 0, 1)
    flow.verify()
    flow.update(np.flatnonzero(capacities == 0)[:20], 5).verify()
