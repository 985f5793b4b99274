"""Networks on each side of the policy's choices, against SciPy."""

import numpy as np
import pytest
from oracles import scipy_flow

from cutwater import InputError, Network, graph_cut, grid_cut, max_flow
from cutwater.engine.flow import policy

OTHER = {"smallest": "largest", "largest": "smallest"}


@pytest.fixture
def solvers_run(monkeypatch):
    names, run = [], policy.run

    def noting(solver, *rest):
        names.append(solver.__name__)
        return run(solver, *rest)

    monkeypatch.setattr(policy, "run", noting)
    return names


def least_cost(cost_in, cost_out, link):
    cells = np.arange(cost_in.size).reshape(cost_in.shape)
    ones = np.append(cells[:-1], cells[:, :-1])
    others = np.append(cells[1:], cells[:, 1:])
    source, sink = np.full(cells.size, cells.size), np.full(cells.size, cells.size + 1)
    tails = np.concatenate((ones, others, source, cells.ravel()))
    heads = np.concatenate((others, ones, cells.ravel(), sink))
    capacities = np.concatenate((np.full(2 * len(ones), link), cost_out.ravel(), cost_in.ravel()))
    return scipy_flow(cells.size + 2, tails, heads, capacities, cells.size, cells.size + 1)


def boxed(rng):
    costs = rng.integers(0, 4, (2, 40, 40))
    costs[0, :12] = costs[0, -12:] = 10**5
    return *costs, 100


def distant_seeds(rng):
    costs = np.zeros((2, 40, 40), int)
    costs[0, :4], costs[1, 30:33, 20:23] = rng.integers(20, 99, (4, 40)), 99
    return *costs, 5


def touching_seeds(rng):
    costs = np.zeros((2, 40, 40), int)
    costs[0, 20, ::2], costs[1, 20, 1::2] = rng.integers(20, 99, (2, 20))
    return *costs, 5


@pytest.mark.parametrize(
    ("make", "first"),
    [(boxed, "pseudoflow"), (distant_seeds, "pseudoflow"), (touching_seeds, "balanced_bfs")],
)
def test_the_first_solver_suits_the_costs(make, first, solvers_run):
    cost_in, cost_out, link = make(np.random.default_rng(0))
    assert grid_cut(cost_in, cost_out, link).value == least_cost(cost_in, cost_out, link)
    assert solvers_run[0] == first


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("side", ["smallest", "largest"])
def test_a_cut_solved_from_its_deficits_can_be_edited(seed, side):
    rng = np.random.default_rng(seed)
    cost_out, cost_in, link = distant_seeds(rng)
    cut = grid_cut(cost_in, cost_out, link, side)
    for _ in range(3):
        cut.verify()
        assert cut.value == least_cost(cost_in, cost_out, link)
        assert (cut.mask == ~grid_cut(cost_out, cost_in, link, OTHER[side]).mask).all()
        cell = tuple(rng.integers(0, 40, 2))
        cost_in[cell] = 50
        cut = cut.update(cell, cost_in=50)


@pytest.mark.parametrize("edges", [8, 60, 900])
def test_opposite_arcs_may_be_parallel_closed_or_apart(edges):
    rng = np.random.default_rng(edges)
    for _ in range(30):
        nodes = rng.integers(3, 3 + edges // 3)
        ones, others = rng.integers(0, nodes, (2, edges))
        tails, heads = np.ravel([ones, others], "F"), np.ravel([others, ones], "F")
        order = np.argsort(np.arange(2 * edges) + rng.normal(0, rng.choice([0, 1]), 2 * edges))
        arcs = tails[order], heads[order], rng.integers(rng.integers(2), 5, 2 * edges)
        flow = max_flow(Network(*arcs, nodes), 0, 1)
        flow.verify()
        assert flow.value == scipy_flow(nodes, *arcs, 0, 1)


def test_numbered_edges_can_be_undirected():
    net = Network([1, 2], [0, 1], [5, 3], directed=False)
    assert max_flow(net, 0, 2).flows.tolist() == [-3, -3]
    assert graph_cut([0, 0, 9], [9, 0, 0], net).mask.tolist() == [True, True, False]
    with pytest.raises(InputError, match="no negative cost"):
        Network([0], [1], 1, costs=-1, directed=False)
    with pytest.raises(InputError, match="directed"):
        Network([0], [1], 1, directed="no")
