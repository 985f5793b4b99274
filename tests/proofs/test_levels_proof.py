"""The checker of denoised levels trusts neither the levels nor the flows that it is given."""

import dataclasses
import math
from fractions import Fraction

import numpy as np
import pytest

from cutwater import VerificationError, contrast_links, denoise_tv
from cutwater.arithmetic.numbers import Claimed
from cutwater.calls.images import level_proof
from cutwater.certificates import Levels
from cutwater.engine.cuts.levels import Terraced


def exact(result):
    group, overs, unders = result._levels
    return [Fraction(overs[index], unders[index]) for index in group]


def prove(result, levels, flow=None):
    terms = np.array([Fraction(level).as_integer_ratio() for level in levels], object)
    claim = Levels(np.arange(len(levels)), *terms.T)
    level_proof.proved_floats(result._problem, claim, flow or result._solved.flow())


def with_levels(result, levels):
    solved = Terraced(levels, result._solved.floats, result._solved.flow)
    return dataclasses.replace(result, _solved=solved)


def flows_like(result, rng):
    flow = result._solved.flow()
    yield flow
    for factor in (0, -1, 3, math.nan, rng.random(len(flow.amounts))):
        yield flow._replace(amounts=flow.amounts * factor)
    for shift in (-3000, -60, 3000):
        yield flow._replace(value_shift=flow.value_shift + shift)
        yield flow._replace(weight_shift=flow.weight_shift + shift)


@pytest.mark.parametrize("unit", [1, 0.1, Fraction(1, 3), 1e300, 2.0**-1070])
def test_only_the_best_levels_are_proved_whatever_the_rough_flow(unit):
    """The forgeries are best for slightly different problems, and bring those problems' flows."""
    rng, rejected = np.random.default_rng(0), 0
    for _ in range(6):
        values, link = rng.integers(0, 9, (3, 4)) * unit, int(rng.integers(1, 4)) * unit
        weights = rng.integers(1, 4, (3, 4)) / 3 if rng.random() < 0.5 else 1
        result = denoise_tv(values, link, weights)
        for flow in flows_like(result, rng):
            prove(result, exact(result), flow)
        for factor in (2, Fraction(1, 2), 1 + Fraction(1, 2**80), 100):
            other = denoise_tv(values, Fraction(link) * factor, weights)
            if exact(other) != exact(result):
                rejected += 1
                for flow in (result._solved.flow(), *flows_like(other, rng)):
                    with pytest.raises(VerificationError):
                        prove(result, exact(other), flow)
    assert rejected > 12


@pytest.mark.parametrize("step", [1, 2.0**-30, 2.0**-52])
def test_a_piece_that_should_split_is_rejected(step):
    """The mean is the right level for the whole piece, but its link is too small by a hair."""
    values = [-1 - step, 1 + step]
    with pytest.raises(VerificationError, match="if it were split"):
        prove(denoise_tv(values, 1), [0, 0], denoise_tv(values, 9)._solved.flow())


def test_levels_that_round_to_the_same_floats_are_rejected():
    result = denoise_tv(np.random.default_rng(0).integers(0, 30, (6, 6)) / 3, 1.1)
    group, overs, unders = result._levels
    unseen = 0
    for nudge in np.vstack([sign * np.eye(len(overs), dtype=int) for sign in (1, -1)]):
        forged = Levels(group, (overs << 200) + nudge, unders << 200)
        unseen += (forged.nearest_floats() == result.denoised.ravel()).all()
        with pytest.raises(VerificationError):
            with_levels(result, forged).verify()
    assert unseen >= len(overs)  # A level halfway between two floats rounds away on one side.


def test_an_infinite_link_may_not_lead_downhill():
    with pytest.raises(VerificationError, match="infinite link"):
        prove(denoise_tv([3, 1], {1: (math.inf, 0)}), [3, 1])


def test_a_negative_denominator_is_rejected():
    result = denoise_tv([0, 9], 2)
    group, overs, unders = result._levels
    with pytest.raises(VerificationError, match="denominator"):
        with_levels(result, Levels(group, -overs, -unders)).verify()


def test_a_forged_exact_flow_is_rejected(monkeypatch):
    monkeypatch.setattr(level_proof, "_max_flow", lambda net: Claimed(net.capacities.values))
    with pytest.raises(VerificationError, match="receives"):
        prove(denoise_tv([0, 9], 2), [4.5, 4.5])


@pytest.mark.parametrize("sigma", [0.5, 3, 30])
def test_an_honest_proof_needs_an_exact_flow_on_few_links(sigma, monkeypatch):
    sizes, solve = [], level_proof._max_flow
    monkeypatch.setattr(
        level_proof, "_max_flow", lambda net: sizes.append(len(net.tails)) or solve(net)
    )
    image = np.random.default_rng(0).normal(np.arange(40), 10, (40, 40))
    denoise_tv(image, contrast_links(image, strength=20, sigma=sigma)).verify()
    assert sum(sizes) < image.size / 10
