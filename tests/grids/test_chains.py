"""Chains have a solver of their own, which must agree with the cuts to the last bit."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from cutwater import Network, denoise_tv
from cutwater.engine.cuts.chains import Chain
from cutwater.engine.cuts.levels import solved_by_cuts
from cutwater.kernels.support.steps import steps_so_far

NUMBERS = {
    "integers": lambda rng, count: rng.integers(0, 5, count),
    "tenths": lambda rng, count: rng.integers(0, 5, count) / 10,
    "floats": lambda rng, count: rng.random(count),
    "neighbouring floats": lambda rng, count: 1 + rng.integers(0, 5, count) * 2.0**-52,
    "many sizes": lambda rng, count: rng.integers(0, 4, count) * 1e15 ** rng.integers(-3, 3, count),
    "thirds": lambda rng, count: rng.integers(0, 5, count) * Fraction(1, 3),
}


def check(result, weights=1):
    assert isinstance(result._solved, Chain)
    result.verify()
    has_weight = np.broadcast_to(weights, result.denoised.shape).ravel() > 0
    expected = solved_by_cuts(result._problem).floats
    assert (result.denoised.ravel() == expected)[has_weight].all()


@pytest.mark.parametrize("sort", NUMBERS)
def test_agrees_with_the_cuts(sort):
    rng, numbers = np.random.default_rng(0), NUMBERS[sort]
    for _ in range(60):
        count = rng.integers(2, 60)
        values = numbers(rng, count) * rng.choice([1, 1, 1, -1], count)
        weights = numbers(rng, count) if rng.random() < 0.5 else np.ones(count, int)
        weights[rng.integers(count)] = 1
        ways = [numbers(rng, rng.choice([1, count - 1])).astype(object) for _ in range(2)]
        for way in ways:
            way[rng.random(len(way)) < rng.choice([0, 0.3])] = math.inf
        check(denoise_tv(values, {1: tuple(ways)}, weights), weights)


@pytest.mark.parametrize("offset", [(1, 0, 0), (0, -1, 0), (0, 0, 1)])
def test_the_lines_of_a_grid_are_chains(offset):
    rng = np.random.default_rng(0)
    values, weights, *ways = rng.integers(0, 9, (4, 5, 6, 7))
    check(denoise_tv(values, {offset: tuple(ways)}, weights), weights)


def test_a_path_is_a_chain_however_it_is_given():
    values, nodes = np.random.default_rng(0).normal(size=50), np.arange(50)
    expected = isotonic_regression(values).x
    for links in (
        {1: (math.inf, 0)},
        {-1: (0, math.inf)},
        Network(nodes[:-1], nodes[1:], math.inf),
        Network(nodes[-2::-1], nodes[:0:-1], math.inf),
    ):
        check(result := denoise_tv(values, links))
        assert result.denoised == pytest.approx(expected)
    assert isinstance(denoise_tv(values, 1, region=nodes % 7 > 0)._solved, Chain)


@pytest.mark.parametrize("links", [0.1, 30, {1: (math.inf, 0)}])
def test_a_long_drifting_series_takes_few_steps(links):
    rng, count = np.random.default_rng(0), 20_000
    values = np.cumsum(rng.normal(size=count)) / 30 + rng.normal(np.arange(count) / 500)
    before = steps_so_far()
    result = denoise_tv(values, links)
    assert steps_so_far() - before <= 4 * count
    result.verify()
