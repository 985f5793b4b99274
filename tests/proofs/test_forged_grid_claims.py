"""For each rule of the checkers of grids, a claim that breaks it."""

import math

import numpy as np
import pytest

from cutwater import VerificationError
from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.proofs.grid import (
    GridProblem,
    PricedLink,
    Prices,
    check_grid_cut,
    check_grid_moves,
    check_grid_needs,
)
from cutwater.proofs.nest import Trial, check_trial

INF = math.inf


def prices(numbers):
    numbers = np.array(numbers, float)
    return Prices(Given(np.where(np.isinf(numbers), 0, numbers)), np.isinf(numbers))


def cut(cost_in=(0, 5), cost_out=(5, 0), link=(2, 1), mask=(1, 0), flows=(2, 0), ranks=0):
    links = [PricedLink((1,), prices(link[:1]), prices(link[1:]))]
    problem = GridProblem(prices(cost_in), prices(cost_out), links)
    check_grid_cut(problem, np.array(mask, bool), [Claimed(np.array(flows))], np.array(ranks))


def closure(ranks=(0, 0, 1), move=(0, 1)):
    check_grid_needs([(0, 1), (0, 9)], np.array([ranks]))
    check_grid_moves((2, 3), [(0, 1), (0, 9)], *np.array(move)[:, None])


def trial(take=True, weights=(3, -2), shell=(0, 0), amount=2, forbidden=(0, 0)):
    moves = np.array([0]), np.array([1]), Claimed(np.array([amount]))
    claim = Trial(take, np.arange(2), np.array(weights))
    check_trial(claim, np.array(shell), np.array(forbidden, bool), moves, str)


def test_the_true_claims_pass():
    assert cut() is None
    assert cut(cost_out=(INF, 0), link=(INF, 1), mask=(1, 1), flows=(0, 0), ranks=(1, 2)) is None
    assert closure((1, 0, 0)) is trial() is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cost_in": (INF, 5)}, r"cell \(0,\) costs infinity"),
        ({"link": (INF, 1)}, "is cut, and costs infinity"),
        ({"flows": (3, 0)}, "more than its price"),
        ({"mask": (0, 1), "cost_in": (5, 0), "cost_out": (0, 5), "flows": (-2, 0)}, "more than"),
        ({"flows": (2, 1)}, r"from \(1,\) by \(1,\) carries more"),
        ({"flows": (1, 0)}, "has room"),
        ({"cost_out": (1, 0)}, r"cell \(0,\) may do better"),
        ({"cost_in": (0, 1)}, r"cell \(1,\) may do better"),
        ({"cost_in": (1e-30, 5), "cost_out": (2, 0)}, "may do better"),
        ({"cost_out": (1, 0), "ranks": (1, 0)}, "nothing forces"),
        ({"link": (INF, INF), "mask": (1, 1), "flows": (0, 0), "ranks": (1, 1)}, "nothing forces"),
        ({"cost_out": (INF, 0), "mask": (1, 1), "ranks": (1, 2)}, r"nothing forces cell \(1,\)"),
    ],
)
def test_forged_cuts(changes, message):
    with pytest.raises(VerificationError, match=message):
        cut(**changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, r"cell \(0, 1\) is chosen without"),
        ({"ranks": (1, 0, 0), "move": (0, 2)}, "by no offset"),
        ({"ranks": (1, 0, 0), "move": (2, 3)}, "by no offset"),
    ],
)
def test_forged_closures(changes, message):
    with pytest.raises(VerificationError, match=message):
        closure(**changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shell": (1, 0)}, "where it may not"),
        ({"weights": (-2, 3), "amount": -2}, "where it may not"),
        ({"amount": 1}, "1 may be better left out"),
        ({"forbidden": (0, 1)}, "1 may be better left out"),
        ({"take": False}, "0 may be better taken sooner"),
    ],
)
def test_forged_shells(changes, message):
    with pytest.raises(VerificationError, match=message):
        trial(**changes)
