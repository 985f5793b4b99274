"""Inputs that get a wrong answer or a wrong proof if a margin for rounding is removed."""

from fractions import Fraction

import numpy as np
import pytest

from cutwater import Network, denoise_tv, grid_cut, max_flow
from cutwater.engine.cuts.levels import exact_levels
from cutwater.engine.cuts.rough_levels import rough_levels
from cutwater.kernels.solvers.levelling import level_round


def test_a_cost_that_is_lost_in_a_float_subtraction_breaks_a_tie():
    """The first cell gains 1 + 1e-20 by being in, and its link costs 1."""
    result = grid_cut([-1e-20, 8.0], [1.0, 0.0], 1.0)
    assert (result.mask.tolist(), result.value, result.verify()) == ([True, False], 1, None)


def test_a_residual_that_two_opposite_arcs_share_is_not_taken_for_room_on_one():
    """Node 3 needs a correction from node 2, whose arcs each way are a few units wide."""
    for units in range(1, 40):
        few = units * 2.0**-58
        arcs = [(0, 4, 2.0), (4, 2, 2.0), (2, 4, 2.0), (2, 1, 1.0)]
        arcs += [(0, 3, few), (3, 2, few), (2, 3, few), (3, 1, 2.0**-70)]
        result = max_flow(Network(*zip(*arcs, strict=True)), 0, 1)
        assert (result.flows[-1], result.verify()) == (2.0**-70, None)


@pytest.mark.parametrize("rounds", [0, 1])
def test_rough_levels_that_are_far_off_are_not_trusted(rounds, monkeypatch):
    """The rough solver guesses after two passes of smoothing, and never undoes a wrong guess."""
    images = np.random.default_rng(0).integers(0, 9, (20, 4, 5))
    expected = [denoise_tv(image, 2).denoised.tolist() for image in images]
    monkeypatch.setattr("cutwater.engine.cuts.head_start._PASSES", 1)
    monkeypatch.setattr("cutwater.engine.cuts.head_start._FACTORS", [1.9])
    monkeypatch.setattr(
        "cutwater.engine.cuts.rough_levels.level_round",
        lambda *given: rounds and given[-1] and level_round(*given),
    )
    assert [denoise_tv(image, 2).denoised.tolist() for image in images] == expected


def test_subnormal_floats_do_not_hide_that_rough_levels_are_far_off():
    """The second link is full uphill, yet the rough levels are the floats nearest to the answer."""
    unit = Fraction(1, 64 << 1074)
    problem = denoise_tv([0, 8 * unit, 56 * unit], {1: np.array([unit, 8 * unit])})._problem
    rough = rough_levels(problem)._replace(
        shift=1074 + 40,
        heaviest=1,
        weights=np.full(3, 0.5),
        masses=np.array([0, 0, 2**39]),
        levels=np.array([0, 0, 2.0**40]),
    )
    rough.graph.table()[1:-1] = [[0, 2**33], [2**33, 0], [2**37, 0]]
    group, overs, unders = exact_levels(problem, rough)[0]
    assert [Fraction(overs[at], unders[at]) / unit for at in group] == [1, 15, 48]
