import dataclasses
import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from oracles import exact_array
from samples import NUMBERS

from cutwater import InputError, VerificationError, max_closure, nested_closures

pytestmark = pytest.mark.usefixtures("full_policy")

SETS = np.array(list(itertools.product((False, True), repeat=6)))


def check_breakpoints(whole, best):
    """``best(factor)`` gives the value and the members of the smallest best closure."""
    points = whole.factors.tolist()
    ends = [min(points, default=0) - 2**4000, *points, max(points, default=0) + 2**4000]
    for index, (low, high) in enumerate(itertools.pairwise(ends), -1):
        assert (whole.shell <= index).tolist() == best(high)[1] == best(Fraction(low + high, 2))[1]
    assert whole.values.tolist() == [best(point)[0] for point in points]


@pytest.mark.parametrize("sort", NUMBERS)
def test_agrees_with_brute_force(sort):
    rng = np.random.default_rng(len(sort))
    for _ in range(12):
        gains, costs = (
            NUMBERS[sort](rng, 6) * rng.integers(low, 2, 6).astype(object) for low in (0, -1)
        )
        tails, heads = rng.integers(0, 6, (2, 5))
        closed = SETS[(SETS[:, tails] <= SETS[:, heads]).all(axis=1)]
        slopes, heights = closed @ exact_array(gains).ravel(), closed @ exact_array(costs).ravel()
        if rng.random() < 0.3:
            costs[0], allowed = math.inf, ~closed[:, 0]
            closed, slopes, heights = closed[allowed], slopes[allowed], heights[allowed]

        def best(factor, closed=closed, slopes=slopes, heights=heights):
            weights = Fraction(factor) * slopes - heights
            return weights.max(), closed[weights == weights.max()].all(axis=0).tolist()

        whole = nested_closures(gains, costs, tails, heads)
        points = whole.factors.tolist()
        check_breakpoints(whole, best)
        assert set(range(len(points))) <= set(whole.shell.tolist())
        whole.verify()
        for factors in ([2, -1, 0, 2], [0.1, 0.7, 1.3], points, []):
            nest = nested_closures(gains, costs, tails, heads, factors)
            assert nest.factors.tolist() == sorted(factors)
            for index, (factor, value) in enumerate(zip(sorted(factors), nest.values, strict=True)):
                weight, members = best(factor)
                assert (nest.shell <= index).tolist() == members
                assert value == (float(weight) if isinstance(value, float) else weight)
            pickle.loads(pickle.dumps(nest)).verify()


@pytest.mark.parametrize("unit", [1, 0.1])
def test_pits_agree_with_a_solve_for_each_factor(unit):
    rng, offsets = np.random.default_rng(0), [(-1, -1), (-1, 0), (-1, 1), (-2, 2)]
    gains = rng.integers(0, 40, (12, 30)) * (rng.random((12, 30)) < 0.2) * unit
    given = nested_closures(gains, 50, offsets=offsets, factors=range(1, 200, 9))
    whole = nested_closures(gains, 50, offsets=offsets)
    for index, factor in enumerate(range(1, 200, 9)):
        pit = max_closure((factor * exact_array(gains) - 50).reshape(12, 30), offsets=offsets)
        assert ((given.shell <= index) == pit.members).all()
        assert ((whole.shell < (whole.factors < factor).sum()) == pit.members).all()
    assert (given.verify(), whole.verify()) == (None, None)


@pytest.mark.parametrize("factors", [None, [0, 1, 2, 3, 6]])
def test_no_other_shells_are_proved(factors):
    nest = nested_closures([4, 0, 1, 0], [3, 2, 5, 1], [0], [1], factors)
    for shell in itertools.product(range(-1, len(nest.factors) + 2), repeat=3):
        forged = dataclasses.replace(nest, _shell=np.array([shell[0], *shell]))
        if forged.shell.tolist() != nest.shell.tolist():
            with pytest.raises(VerificationError):
                forged.verify()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, -1], 1, [], []), "the gain of node 1 is -1"),
        (([math.inf], 1, [], []), "must be finite"),
        (([1], -math.inf, [], []), "above minus infinity"),
        (([1, 2], [1, 2, 3], [], []), "do not broadcast"),
        (([1], [1]), "either tails and heads"),
        (([1], [1], [], [], [math.inf]), "factors must be finite"),
        (([1], [1], [], [], 0.5), "must be flat"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        nested_closures(*arguments)


@pytest.mark.parametrize("sort", NUMBERS)
def test_floors_agree_with_brute_force(sort):
    rng = np.random.default_rng(len(sort))
    for _ in range(10):
        gains, costs, floor = (
            NUMBERS[sort](rng, 6) * rng.choice(signs, 6).astype(object)
            for signs in ([0, 1, 1], [-1, 0, 1, 1], [-1, -1, -1, 0, 1])
        )
        tails, heads = rng.integers(0, 6, (2, 5))
        closed, terms = SETS[(SETS[:, tails] <= SETS[:, heads]).all(axis=1)], (gains, costs, floor)
        terms = [exact_array(term).ravel() for term in terms]
        floor[0], costs[1] = -math.inf, math.inf

        def best(factor, closed=closed, terms=terms):
            line = Fraction(factor) * terms[0] - terms[1]
            totals = closed @ np.array([line[0], terms[2][1], *np.maximum(line, terms[2])[2:]])
            return totals.max(), closed[totals == totals.max()].all(axis=0).tolist()

        whole = nested_closures(gains, costs, tails, heads, floor=floor)
        points = whole.factors.tolist()
        check_breakpoints(whole, best)
        whole.verify()
        for factors in ([-1, 0, 2, 2], [0.1, 0.7, 1.3], points):
            nest = nested_closures(gains, costs, tails, heads, factors, floor=floor)
            for index, (factor, value) in enumerate(zip(factors, nest.values, strict=True)):
                weight, members = best(factor)
                assert (nest.shell <= index).tolist() == members
                assert value == (float(weight) if isinstance(value, float) else weight)
            nest.verify()


def test_a_block_goes_to_the_dump_if_that_costs_less():
    problem = [[0], [9], [1]], [[1], [2], [30]]
    plain, dumped = (nested_closures(*problem, offsets=[(1, 0)], floor=f) for f in (None, -1))
    assert (plain.factors.tolist(), dumped.factors.tolist()) == (
        [Fraction(16, 5)],
        [Fraction(1, 3)],
    )
