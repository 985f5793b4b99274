"""The checker for points may skip blocks of pairs, but never a pair that gains."""

from fractions import Fraction

import numpy as np
import pytest

from cutwater import VerificationError, assign, pairwise
from cutwater.arithmetic.numbers import Given
from cutwater.proofs.points import Distances
from cutwater.proofs.shipping import Shipment, Table, check_shipment

POINTS = {
    "uniform": lambda rng, shape: rng.random(shape),
    "apart": lambda rng, shape: rng.random(shape) + 9 * rng.normal(size=shape[1]),
    "tenths": lambda rng, shape: rng.integers(0, 4, shape) / 10,
    "far from the origin": lambda rng, shape: 1e15 + 9 * rng.random(shape),
    "many scales": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-9, 9, shape),
    "tiny": lambda rng, shape: rng.random(shape) * 1e-161,
    "huge": lambda rng, shape: rng.random(shape) * 1e140,
    "whole": lambda rng, shape: rng.integers(0, 2**50, shape).astype(float),
}
pytestmark = [
    pytest.mark.parametrize("metric", ["sqeuclidean", "euclidean", "cityblock"]),
    pytest.mark.parametrize("sign", [1, -1]),
]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("cutwater.proofs.points.BLOCK", 4)


def whole_table(points):
    return points.at(np.arange(len(points.x) * len(points.y))).reshape(len(points.x), -1)


@pytest.mark.parametrize("kind", POINTS)
def test_no_entry_at_or_below_its_prices_is_skipped(kind, metric, sign):
    rng = np.random.default_rng(len(kind))
    for dimensions in (1, 2, 3):
        x, y = (POINTS[kind](rng, (size, dimensions)) for size in (23, 17))
        dtype = object if kind == "whole" and metric != "euclidean" else float
        points = Distances(x, y, metric, dtype)
        costs = sign * np.vectorize(Fraction)(whole_table(points).astype(object))
        for of_cols in (0 * costs[0], costs[0], costs.min(axis=0)):
            of_rows = (costs - of_cols).min(axis=1)  # Every row has an entry with nothing to spare.
            rough = [part.astype(float) for part in (of_rows, of_cols)]
            found = points.doubtful(sign, *(part + abs(part) * 2.0**-49 for part in rough))
            tight = np.flatnonzero(costs == of_rows[:, None] + of_cols)
            assert set(tight) <= set(np.concatenate(list(found)))


def test_most_blocks_are_skipped(metric, sign, monkeypatch):
    monkeypatch.setattr("cutwater.proofs.points.BLOCK", 256)
    x = np.random.default_rng(0).random((600, 2))
    points = Distances(x, x, metric, float)
    of_rows = (sign * whole_table(points)).min(axis=1)
    blocks = points._doubtful_blocks(sign, of_rows, np.zeros(600))
    assert 600 <= sum(len(rows) * len(cols) for rows, cols in blocks) < 600**2 / 4


def test_prices_beyond_floats_skip_nothing(metric, sign):
    x = np.random.default_rng(0).random((9, 2))
    found = Distances(x, x, metric, float).doubtful(sign, np.full(9, np.nan), np.zeros(9))
    assert sorted(np.concatenate(list(found))) == list(range(81))


def test_one_gaining_entry_in_a_far_block_is_found(metric, sign):
    """One row and one column are left out, and their prices let only their own entry gain."""
    x, y = np.random.default_rng(1).integers(0, 1000, (2, 40, 2)).astype(float)
    x[0], y[0] = ((-3000, -3000), (4000, 4000)) if sign < 0 else ((-3000, 0), (-3000, 5))
    points, scale = Distances(x, y, metric, float), 2**80
    costs = sign * np.vectorize(lambda cost: int(cost * scale), [object])(whole_table(points))
    nothing, ones = np.zeros(0, int), np.ones(40, int)
    for excess in (0, 1):
        # Staying out is each row's price, so the prices fit a shipment of nothing.
        of_rows = costs.min(axis=1)
        assert np.flatnonzero(costs[0] == of_rows[0]).tolist() == [0]
        of_rows[0] += excess
        outside = np.array([Fraction(price, scale) for price in of_rows])
        table = Table(Given(x[:0, 0]), 40, 40, sign, None, None, outside, points)
        prices = Given(of_rows, scale), Given(np.zeros(40, object), scale)
        claim = table, ones, ones, Shipment(nothing, nothing, nothing), sign * sum(outside), prices
        if excess:
            with pytest.raises(VerificationError, match=r"entry \(0, 0\) gains"):
                check_shipment(*claim)
        else:
            assert check_shipment(*claim)[0].all()


def test_an_answer_for_other_points_is_refused(metric, sign, monkeypatch):
    """One pair moves as a whole, so that it costs the same, but better pairs now exist."""
    monkeypatch.setattr("cutwater.model.cost_matrices._MOST_BUILT", 0)
    x, y = np.random.default_rng(2).integers(0, 1000, (2, 40, 2)).astype(float)
    best = assign(pairwise(x, y + 500, metric), maximize=sign < 0)
    best.verify()
    clouds, (row, col) = best._costs.points.clouds, best.pairs[0]
    clouds.x[row] += (3000, -2000) if sign < 0 else (700, 100)
    clouds.y[col] += (3000, -2000) if sign < 0 else (700, 100)
    with pytest.raises(VerificationError, match="gains"):
        best.verify()
