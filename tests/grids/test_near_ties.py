"""Grids of floats that tie but for rounding, so that the first stage leaves most cells open."""

import math
import pickle

import numpy as np
import pytest
from grid_oracles import by_brute_force, by_network, listed

from cutwater import grid_cut


def stages_of(cut):
    return cut._solved._version.solved._stages


def nudged(rng, values, depth):
    """The values, each moved by a few of its last bits, or by an amount far below them."""
    steps = rng.integers(-2, 3, values.shape)
    return values * (1 + steps * 2.0**-52) + abs(steps) * 2.0 ** -rng.integers(
        50, depth, steps.shape
    )


def tied_grid(rng, shape):
    """The first row is decided, and tiny links join it to the rest, whose gains nearly cancel."""
    depth, price = rng.choice([54, 90, 140, 400]), rng.choice([0.7, 1 / 3, 0.5])
    cost_out, gains = rng.choice([0, 0.1, 1.3], shape), np.zeros(shape)
    for _ in range(rng.integers(3)):
        np.add.at(gains[1:].ravel(), rng.integers(gains[1:].size, size=2), [price, -price])
    gains[0] = rng.choice([-40, 40, -math.inf], shape[1:])
    cost_in, links = nudged(rng, cost_out - gains, depth), {}
    scale, gaps = rng.choice([1, 1, 2.0**-960, 2.0**900]), rng.choice([0, 0, 0.3, 0.7])
    for offset in [*np.eye(len(shape), dtype=int).tolist(), [1] + [-1] * (len(shape) - 1)]:
        pair = nudged(rng, np.full((2, *shape), price), depth)
        pair[rng.random(pair.shape) < gaps] = 0
        pair[rng.random(pair.shape) < rng.choice([0, 0, 0, 0.05])] = math.inf
        pair[:, 0] = rng.integers(3, size=pair[:, 0].shape) * rng.choice([0, 2.0**-50 / 3])
        links[tuple(offset)] = tuple(pair * scale) if rng.random() < 0.6 else pair[0] * scale
    return cost_in * scale, cost_out * scale, links


def assert_best(cut, side, problem, oracle):
    least, masks = oracle(*listed(*problem))
    assert (cut.value, cut.mask.ravel().tolist()) == (float(least), masks[side].tolist())
    cut.verify()


@pytest.mark.parametrize("seed", [2, 6])
@pytest.mark.parametrize(
    ("shape", "oracle"),
    [
        ((7,), by_brute_force),
        ((3, 2), by_brute_force),
        ((7, 6), by_network),
        ((3, 4, 3), by_network),
    ],
)
def test_tied_grids_give_both_sides_exactly(shape, oracle, seed):
    rng, refined = np.random.default_rng(seed), 0
    for _ in range(15):
        problem = tied_grid(rng, shape)
        for side in ("smallest", "largest"):
            assert_best(cut := grid_cut(*problem, side), side, problem, oracle)
            refined += len(stages_of(cut)) > 1
    assert refined >= 10


@pytest.mark.parametrize("side", ["smallest", "largest"])
@pytest.mark.parametrize("seed", range(8))
def test_edits_and_pickles_of_tied_grids_stay_exact(monkeypatch, seed, side):
    monkeypatch.setattr("cutwater.model.grid_edits._FEW_CELLS", 1)
    rng, shape = np.random.default_rng(seed), (7, 6)
    cost_in, cost_out, links = tied_grid(rng, shape)
    family = [(grid_cut(cost_in, cost_out, links, side), cost_in)]
    for _ in range(8):
        cut, cost_in = family[rng.integers(len(family))]
        cut = pickle.loads(pickle.dumps(cut)) if rng.random() < 0.3 else cut
        where, cost_in = rng.random(shape) < rng.choice([0.04, 0.9]), cost_in.copy()
        cost_in[where] = cost_out[where] * (1 + rng.integers(-2, 3, where.sum()) * 2.0**-52)
        family.append((after := cut.update(where, cost_in=cost_in[where]), cost_in))
        if rng.random() < 0.7:
            assert_best(after, side, (cost_in, cost_out, links), by_network)
    for cut, cost_in in family:
        assert_best(cut, side, (cost_in, cost_out, links), by_network)


@pytest.mark.parametrize("links", [0.7, {(0, 0, 1): 0.7, (0, 1, 0): 0.7}])
def test_a_tied_half_takes_a_second_stage_only_if_it_is_apart(links):
    """With the first links, the tied half hangs on the other half. With the second, it is apart."""
    cost_out = 2 * np.random.default_rng(1).random((40, 40, 40))
    cost_in = cost_out + 9 * (np.arange(40)[:, None, None] >= 20)
    cut = grid_cut(cost_in + 0.7 + 0.7 + 0.7 - 0.7 - 0.7 - 0.7, cost_out, links)
    assert (len(stages_of(cut)) > 1) == isinstance(links, dict)
    cut.verify()


@pytest.mark.parametrize(("side", "sign"), [("largest", 1), ("smallest", -1)])
def test_a_stroke_leaves_a_cell_that_only_a_later_stage_decides(side, sign):
    """After the stroke, the middle cell's links outweigh its gain by less than the first unit."""
    links = {1: [2.0**53 + 4, 2.0]}
    cut = grid_cut(sign * np.array([-(2.0**63), -(2.0**53), -(2.0**53)]), 0, links, side)
    assert cut.mask.tolist() == [sign > 0] * 3
    after = cut.update(([0, 2],), cost_in=sign * 2.0**63)
    assert (after.mask.tolist(), after.verify()) == ([sign < 0] * 3, None)
