"""A result depends only on its problem and its edits, and an edit costs what it touches."""

import pickle
import signal

import numpy as np
import pytest
from oracles import scipy_flow

from benchmarks import networks
from cutwater import Network, grid_cut, max_flow
from cutwater.engine.edits import editable_solver
from cutwater.engine.edits.editable_solver import Change, EditableSolver
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.excess_form import ExcessForm
from cutwater.engine.flow.listed_state import listed_state
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.policy import maximise
from cutwater.kernels.support.steps import steps_so_far
from cutwater.kernels.topologies.journal import replay
from cutwater.kernels.topologies.lattice import Lattice

FAMILIES = {
    "lattice": lambda rng: networks.image(rng, 25, 25),
    "adjacency": lambda rng: networks.genrmf(rng, 7, 8),
    "matching": lambda rng: networks.bipartite(rng, 150, 3),
    "closure": lambda rng: networks.open_pit(rng, 8, 5),
}


def solved(arcs, capacities):
    net = Network(arcs.tails, arcs.heads, capacities, arcs.nodes)
    return max_flow(net, arcs.source, arcs.sink)


def steps_of(call, *arguments):
    before = steps_so_far()
    result = call(*arguments)
    return steps_so_far() - before, result


@pytest.mark.parametrize("scale", [1, 0.1])
@pytest.mark.parametrize("family", FAMILIES)
def test_siblings_and_pickles_change_no_flow(family, scale):
    rng = np.random.default_rng(len(family))
    arcs = FAMILIES[family](rng)
    capacities = arcs.capacities * scale

    def edit(flow):
        some = rng.choice(len(capacities), rng.choice([1, 1, 3, 150]), replace=False)
        some = np.union1d(some[1:], rng.choice(flow.cut.arcs))
        return some, capacities[some] * rng.integers(0, 3, len(some))

    alone, crowded = [solved(arcs, capacities)], [solved(arcs, capacities)]
    travelled = pickle.loads(pickle.dumps(crowded[0]))
    assert travelled.flows.tolist() == alone[0].flows.tolist()
    for _ in range(25):
        change = edit(alone[-1])
        alone.append(alone[-1].update(*change))
        expected = alone[-1].flows.tolist()
        crowded.append(crowded[-1].update(*change))
        older = rng.integers(len(crowded))
        crowded[older].update(*edit(alone[older]))
        pickle.dumps(crowded[rng.integers(len(crowded))])
        travelled = pickle.loads(pickle.dumps(travelled.update(*change)))
        assert travelled.flows.tolist() == expected
    for place in rng.permutation(len(alone)):
        assert crowded[place].flows.tolist() == alone[place].flows.tolist()
        crowded[place].verify()


@pytest.mark.parametrize("kind", [bytes, bytearray])
@pytest.mark.parametrize("family", [*FAMILIES, "grid"])
def test_results_from_one_pickle_share_no_memory(family, kind):
    """Joblib and Ray hand over arrays that are read-only, or that several processes share."""
    rng, buffers = np.random.default_rng(0), []
    if family == "grid":
        first, edit = grid_cut(*rng.normal(size=(2, 30, 30)), 0.5), (np.s_[3, :15], 99)
    else:
        arcs = FAMILIES[family](rng)
        first = solved(arcs, arcs.capacities)
        edit = first.cut.arcs[0], 0
    stream = pickle.dumps(first, 5, buffer_callback=buffers.append)
    buffers = [kind(buffer.raw()) for buffer in buffers]
    kept = list(map(bytes, buffers))
    one, other = (pickle.loads(stream, buffers=buffers) for _ in range(2))
    assert one.update(*edit).value == first.update(*edit).value != first.value
    assert list(map(bytes, buffers)) == kept
    other.verify()


def test_pickling_changes_no_speed():
    arcs = networks.genrmf(np.random.default_rng(0), 12, 12)
    flows = [solved(arcs, arcs.capacities) for _ in range(2)]
    flows.append(pickle.loads(pickle.dumps(flows[1])))
    assert len({steps_of(flow.update, 500, 0)[0] for flow in flows}) == 1


@pytest.mark.parametrize("closed_share", [0, 0.1])
@pytest.mark.parametrize("shuffle", [False, True])
def test_the_first_edit_costs_what_it_touches(shuffle, closed_share):
    rng = np.random.default_rng(1)
    arcs = networks.image(rng, 150, 150)
    arcs = networks.shuffled(rng, arcs) if shuffle else arcs
    capacities = arcs.capacities * (rng.random(len(arcs.tails)) >= closed_share)
    for arc in [*np.argsort(capacities)[:3], *rng.integers(0, len(capacities), 3)]:
        cold, flow = steps_of(solved, arcs, capacities)
        steps, after = steps_of(flow.update, arc, 7)
        assert steps < cold / 200
        after.verify()


def test_the_first_stroke_costs_what_it_touches():
    costs = np.random.default_rng(1).normal(size=(2, 200, 200))
    cold, cut = steps_of(grid_cut, *costs, 0.5)
    assert cut.mask.any()
    steps, mask = steps_of(lambda: cut.update((50, slice(50, 55)), np.inf).mask)
    assert steps < cold / 100
    costs[0, 50, 50:55] = np.inf
    assert (mask == grid_cut(*costs, 0.5).mask).all()


@pytest.mark.parametrize("budget", [0.02, 2])
@pytest.mark.parametrize("family", ["lattice", "adjacency"])
def test_the_solver_edits_excess_and_arcs_and_undoes_them(family, budget, monkeypatch):
    monkeypatch.setattr(editable_solver, "LOCAL_BUDGET", budget)
    rng = np.random.default_rng(2)
    arcs = FAMILIES[family](rng)
    inner, nodes = arcs.inner(), arcs.nodes - 2
    tails, heads = (ends[inner].astype(np.int32) for ends in arcs[1:3])
    capacities, excess = arcs.capacities[inner] % 50, rng.integers(-60, 60, nodes)
    topology = ArcList(tails, heads, np.zeros(nodes, np.uint8))
    state = listed_state(ExcessForm(ListedProblem(topology, capacities.copy(), excess.copy())))
    assert isinstance(state.graph, Lattice) == (family == "lattice")
    maximise(state)
    solver = EditableSolver(state)
    for _ in range(60):
        some, fed = rng.choice(len(tails), 3, replace=False), rng.choice(nodes, 2, replace=False)
        growth, gains = rng.integers(0, 90, 3) - capacities[some], rng.integers(-99, 99, 2)
        capacities[some] += growth
        excess[fed] += gains
        numbers = map(state.numbers_of, (tails[some], heads[some]))
        change = Change(state.numbers_of(fed), gains, *numbers, state.slots_of(some), growth)
        journal, before = solver.new_journal(), pickle.dumps(state)
        is_solved = solver.edit_locally(change, journal)
        replay(journal, state.graph, False)
        assert pickle.dumps(state) == before
        replay(journal, state.graph, True)
        if not is_solved:
            solver.solve()
        whole = networks.arcs_of(nodes, (tails, heads, capacities), *networks.terminals(excess))
        value = scipy_flow(*whole[:4], whole.source, whole.sink)
        assert excess.clip(0).sum() - state.stranded() == value


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_an_interrupted_edit_leaves_the_result_whole():
    arcs = networks.genrmf(np.random.default_rng(3), 12, 12)
    flow, twin = (solved(arcs, arcs.capacities) for _ in range(2))
    some, interrupted = twin.cut.arcs[:40].tolist(), 0

    def interrupt(_, frame):
        if frame.f_code.co_name in {"edit_locally", "_apply", "go_to", "after", "maximise"}:
            raise KeyboardInterrupt

    handler = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.0003, 0.0003)
    try:
        for arc in some * 5:
            try:
                flow.update(arc, 0).update(arc, 10**6)
            except KeyboardInterrupt:
                interrupted += 1
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    assert interrupted
    assert flow.flows.tolist() == twin.flows.tolist()
    assert flow.update(some, 0).flows.tolist() == twin.update(some, 0).flows.tolist()
