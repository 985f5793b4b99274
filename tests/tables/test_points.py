"""``pairwise`` against the table that it stands for."""

import math
import pickle
import signal
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from cutwater import InfeasibleError, InputError, assign, assign_many, pairwise, transport

METRICS = "sqeuclidean", "euclidean", "cityblock"
POINTS = {
    "uniform": lambda rng, shape: rng.random(shape),
    "normal": lambda rng, shape: rng.normal(rng.normal(), 1, shape),
    "tenths": lambda rng, shape: rng.integers(0, 6, shape) / 10,
    "small integers": lambda rng, shape: rng.integers(0, 5, shape).astype(np.uint8),
    "long integers": lambda rng, shape: 2**62 + rng.integers(0, 3, shape) * (2**29 + 1),
    "huge integers": lambda rng, shape: (
        rng.integers(0, 4, shape) * 2**45 + rng.integers(0, 3, shape)
    ),
    "far from the origin": lambda rng, shape: 1e9 + rng.random(shape),
    "many scales": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-9, 9, shape),
    "tiny": lambda rng, shape: rng.random(shape) * 1e-160,
    "all alike": lambda _, shape: np.ones(shape, np.float32),
}


@pytest.fixture(params=["tree", "table"])
def either_way(request, monkeypatch):
    """Small problems go through a table, unless that is forbidden."""
    if request.param == "tree":
        monkeypatch.setattr("cutwater.model.cost_matrices._MOST_BUILT", 0)


def table_of(x, y, metric):
    """The documented formula, in Python's own numbers."""
    gaps = x.astype(object)[:, None] - y.astype(object)
    gaps = gaps.astype(float) if x.dtype.kind == "f" or metric == "euclidean" else gaps
    totals = sum(np.moveaxis(abs(gaps) if metric == "cityblock" else gaps * gaps, 2, 0))
    return np.sqrt(totals) if metric == "euclidean" else totals


def problems(rng, kind, count):
    for _ in range(count):
        dimensions, metric = rng.integers(1, 4), str(rng.choice(METRICS))
        sizes = rng.integers(1, rng.choice([8, 90]), 2)
        sizes[1] = sizes[rng.integers(2)]
        x, y = (POINTS[kind](rng, (size, dimensions)) for size in sizes)
        yield pairwise(x, y, metric), table_of(x, y, metric)


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.usefixtures("either_way")
def test_assignments_with_every_option_agree_with_the_table(kind):
    rng = np.random.default_rng(len(kind))
    for points, table in problems(rng, kind, 25):
        height, width = table.shape
        options = {"maximize": bool(rng.random() < 0.3)}
        if rng.random() < 0.5:
            options["quotas"] = quotas = rng.integers(0, min(height, 4) + 1, width)
            options["min_quotas"] = rng.integers(0, quotas + 1) * (rng.random() < 0.4)
            options["per_row"] = rng.integers(0, min(width, 2) + 1, height) ** rng.integers(2)
        mode, forced = rng.integers(4), -math.inf if options["maximize"] else math.inf
        if mode == 0:
            options["unassigned"] = [rng.choice([forced, *row[:9]]) for row in table.astype(float)]
        options["partial"] = bool(mode == 1)
        try:
            wanted = assign(table, **options).cost
        except InfeasibleError as error:
            wanted = str(error)
        if isinstance(wanted, str):
            with pytest.raises(InfeasibleError):
                assign(points, **options)
        else:
            best = assign(points, **options)
            best.verify()
            assert (best.cost, type(best.cost)) == (wanted, type(wanted))


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.usefixtures("either_way")
def test_transport_agrees_with_the_table(kind):
    rng = np.random.default_rng(len(kind) + 1)
    for points, table in problems(rng, kind, 15):
        draw = rng.random if rng.random() < 0.5 else lambda size: rng.integers(0, 4, size)
        masses = [draw(size) + (np.arange(size) == 0) for size in table.shape]
        option = {str(rng.choice(["partial", "normalize"])): True}
        best = transport(points, *masses, **option)
        best.verify()
        assert best.cost == transport(table, *masses, **option).cost
        assert best.flows[tuple(best.pairs[0].tolist())] == best.amounts[0] > 0
        best.verify()


@pytest.mark.parametrize("metric", METRICS)
def test_a_thousand_points_agree_with_scipys_table(metric):
    rng = np.random.default_rng(1)
    x, y = rng.random((1000, 2)), rng.normal(size=(1000, 2))
    best = assign(pairwise(x, y, metric))
    pickle.loads(pickle.dumps(best)).verify()
    assert best.cost == pytest.approx(assign(cdist(x, y, metric)).cost, rel=1e-13)


def test_clouds_whose_plans_all_tie_but_for_rounding_agree_with_the_table():
    x, y = np.random.default_rng(2).random((2, 600, 2)) + np.array([0, 2])[:, None, None]
    best = assign(pairwise(x, y, "cityblock"))
    best.verify()
    assert best.cost == assign(table_of(x, y, "cityblock")).cost


@pytest.mark.usefixtures("either_way")
def test_exact_coordinates_give_exact_costs_and_frames_give_labels():
    assert assign(pairwise([Fraction(1, 3), 2], [Fraction(1, 2), 2])).cost == Fraction(1, 36)
    assert assign(pairwise([Decimal("0.1")], [Decimal("0.3")], "cityblock")).cost == Decimal("0.2")
    assert assign(pairwise([Fraction(1, 4)], [1], "euclidean")).cost == 0.75
    homes = pd.DataFrame({"east": [0, 9, 8], "north": [0, 9, 9]}, ["ann", "bo", "cy"])
    schools = pd.DataFrame({"east": [9, 1], "north": [8, 1]}, ["hill", "vale"])
    best = assign(pairwise(homes, schools), quotas={"vale": 1, "hill": 2})
    assert best.pairs == [("ann", "vale"), ("bo", "hill"), ("cy", "hill")]
    plan = transport(pairwise(homes, schools), 1, {"vale": 1, "hill": 2})
    assert (plan.pairs, plan.amounts.tolist()) == (best.pairs, [1, 1, 1])
    assert isinstance(plan.flows, sparse.csr_array)
    plan.verify()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_ctrl_c_stops_a_long_solve():
    points = pairwise(*np.random.default_rng(0).random((2, 200_000, 3)))
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            assign(points)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_no_points_and_batches():
    nothing = pairwise([], [[1, 2]])
    for result in (assign(nothing), transport(nothing, [], [0])):
        result.verify()
        assert result.cost == 0
    assert list(assign_many([pairwise([0, 5], [6, 1]), [[3]]]).costs) == [2, 3]


def test_later_changes_to_the_points_change_nothing():
    x = np.array([[0.0], [5.0]])
    points = pairwise(x, x + 1)
    x[:] = 9
    assert assign(points).cost == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, math.nan]], [[0, 0]]), "coordinate 1 of point 0 of x is NaN"),
        (([[0, 0]], [[0, 0], [-math.inf, 0]]), "coordinate 0 of point 1 of y is infinite"),
        (([[0, 0]], [[0, 0, 0]]), "dimension 2, but y has points of dimension 3"),
        ((np.zeros((2, 2, 3)), [[0, 0, 0]]), "reshape"),
        ((5, [1]), "shape"),
        (([["a", "b"]], [[0, 0]]), "x"),
        (([0], [1], "cosine"), "metric must be one of"),
        (([-1e200], [1e200]), "far apart"),
        (([0], [2**60]), "pass floats"),
        ((pd.DataFrame({"a": [1], "b": 2}), pd.DataFrame({"b": [1], "a": 2})), "same order"),
        ((np.zeros(1_000_001), [0]), "too many points"),
    ],
)
def test_bad_points_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        pairwise(*arguments)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", POINTS)
def test_points_on_a_line_agree_with_the_table(kind, metric, monkeypatch):
    monkeypatch.setattr("cutwater.model.cost_matrices._MOST_BUILT", 0)
    rng = np.random.default_rng(len(kind))
    x, y = (POINTS[kind](rng, (60, 1)) for _ in range(2))
    for supplies in (np.ones(60, int), rng.integers(0, 3, 60), rng.integers(0, 3, 60) * 2**60):
        demands = rng.permutation(supplies)
        best = transport(pairwise(x, y, metric), supplies, demands)
        best.verify()
        assert best.cost == transport(table_of(x, y, metric), supplies, demands).cost


@pytest.mark.parametrize(("metric", "dimensions"), [("euclidean", 1), ("cityblock", 2)])
@pytest.mark.parametrize("kind", ["normal", "tenths", "many scales"])
def test_plans_that_tie_but_for_rounding_agree_with_the_table(kind, metric, dimensions):
    rng = np.random.default_rng(dimensions)
    x, y = (POINTS[kind](rng, (400, dimensions)) + shift for shift in (0, 0.3))
    best = assign(pairwise(x, y, metric))
    best.verify()
    assert best.cost == assign(table_of(x, y, metric)).cost
