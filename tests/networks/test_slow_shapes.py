"""Shapes on which plain pseudoflow is quadratic, so that its other ways are taken."""

import numpy as np
import pytest

from cutwater import Network, max_flow, min_cut, place
from cutwater.boards import placers
from cutwater.networks import preflow


@pytest.mark.parametrize("room", [50_000, 10**6, 2**40])
def test_a_long_chain_fed_at_every_node(room):
    chain, scale = np.arange(2, 100_002), 2**20 if room == 2**40 else 1
    net = Network(
        np.r_[chain, chain * 0],
        np.r_[chain[1:], 1, chain],
        np.r_[np.full(len(chain), room), np.full(len(chain), scale)],
    )
    flow = max_flow(net, 0, 1)
    assert flow.value == min(room, len(chain) * scale)
    flow.verify()


@pytest.mark.parametrize("steps", [1, 40, 1000])
def test_any_patience_gives_the_same_cuts(monkeypatch, steps):
    rng = np.random.default_rng(steps)
    for _ in range(60):
        tails, heads = rng.integers(0, 40, (2, 150))
        capacities = rng.integers(0, 9, 150) * rng.choice([1, 2**35])
        capacities[(tails > 3) & (heads > 3)] *= rng.choice([1, 1000])
        problem = Network(tails, heads, capacities, 40), [0, 1], [2, 3]
        expected = min_cut(*problem, method="dinic")
        with monkeypatch.context() as patch:
            patch.setattr(preflow, "_patience", lambda _: steps)
            cut = min_cut(*problem)
        assert (cut.value, cut.arcs.tolist()) == (expected.value, expected.arcs.tolist())
        cut.verify()


def test_a_board_that_runs_out_of_patience_goes_to_the_network(monkeypatch):
    weights = np.random.default_rng(0).integers(0, 50, (30, 30))
    expected = place(weights).value
    monkeypatch.setattr(placers, "_PATIENCE", 0)
    best = place(weights)
    assert best.value == expected
    best.verify()
