"""``assign`` against brute force and SciPy, on every kind of number, shape and container."""

import itertools
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from oracles import COST_KINDS, exact, random_costs
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from cutwater import InfeasibleError, InputError, assign

INF = math.inf


def brute_force(costs, sign, quotas, unassigned):
    """The best total, or None. Row by row, it keeps the best for each use of the quotas."""
    height, width = costs.shape
    best = {(0,) * width: Fraction(0)}
    for row in range(height):
        after = {}
        for used, total in best.items():
            options = [(used, 0 if unassigned is None else unassigned[row])]
            for col in range(width):
                if used[col] < quotas[col]:
                    options += [((*used[:col], used[col] + 1, *used[col + 1 :]), costs[row, col])]
            for then, cost in options:
                if cost not in (INF, -INF):
                    after[then] = min(after.get(then, INF), total + sign * exact(cost))
        best = after
    wanted = min(height, sum(quotas))
    totals = [t for used, t in best.items() if unassigned is not None or sum(used) == wanted]
    return sign * min(totals) if totals else None


def total_of(best, costs, unassigned):
    out = set(range(len(costs))) - set(best.pairs[:, 0]) if unassigned is not None else ()
    paid = [costs[row, col] for row, col in best.pairs] + [unassigned[row] for row in out]
    return sum(map(exact, paid))


def as_sparse(costs):
    places = np.nonzero(np.isfinite(costs) if costs.dtype.kind == "f" else np.ones_like(costs))
    return sparse.coo_array((costs[places], places), costs.shape)


@pytest.mark.parametrize("kind", COST_KINDS)
def test_small_tables_against_brute_force(kind):
    rng = np.random.default_rng(len(kind))
    for _ in range(120):
        height, width = rng.integers(0, 7, 2)
        sign, share = rng.choice([1, -1]).item(), rng.choice([0, 0, 0.2, 0.6])
        costs = random_costs(rng, kind, (height, width), share, sign * INF)
        quotas = rng.integers(0, 3, width) if rng.random() < 0.3 else np.ones(width, int)
        unassigned = None
        if rng.random() < 0.35:
            other = kind if rng.random() < 0.7 else rng.choice(list(COST_KINDS))
            unassigned = random_costs(rng, other, (height,), 0.2, sign * INF)
        given = as_sparse(costs) if costs.dtype != object and rng.random() < 0.3 else costs
        options = {"maximize": sign < 0, "quotas": quotas, "unassigned": unassigned}
        if (wanted := brute_force(costs, sign, quotas, unassigned)) is None:
            with pytest.raises(InfeasibleError) as caught:
                assign(given, **options)
            lines, allowed = sorted(caught.value.nodes), costs != sign * INF
            if "exists: row" in str(caught.value):
                room = quotas[allowed[lines].any(axis=0)].sum()
                assert len(lines) - room == caught.value.shortfall > 0
            else:
                rows = allowed[:, lines].any(axis=1).sum()
                assert quotas[lines].sum() - rows == caught.value.shortfall > 0
            continue
        best = assign(given, **options)
        assert total_of(best, costs, unassigned) == wanted
        assert best.cost == (float(wanted) if isinstance(best.cost, float) else wanted)
        assert sorted(set(best.pairs[:, 0])) == best.pairs[:, 0].tolist()
        best.verify()


def points(rng, count, power=1):
    return rng.random((count, 2)) ** power


def repeated(rng, count):
    return rng.integers(0, 6, (count, 2)) / 7


LARGER = {
    "uniform": lambda rng, n, m: rng.random((n, m)),
    "few values": lambda rng, n, m: rng.integers(0, 3, (n, m)) * 0.1,
    "whole floats": lambda rng, n, m: rng.integers(0, 9, (n, m)).astype("f4"),
    "products": lambda rng, n, m: np.outer(np.arange(n), np.arange(m)),
    "far apart": lambda rng, n, m: cdist(points(rng, n, 3), 1 + points(rng, m), "sqeuclidean"),
    "repeated points": lambda rng, n, m: cdist(repeated(rng, n), repeated(rng, m)),
    "on a line": lambda rng, n, m: abs(rng.random((n, 1)) - 0.5 - rng.random(m)),
    "scores": lambda rng, n, m: -np.exp(-3000 * cdist(points(rng, n), points(rng, m)) ** 2),
    "gated": lambda rng, n, m: np.where((c := rng.random((n, m))) < 0.006, c, 1e18),
    "gated by the most": lambda rng, n, m: np.where((c := rng.random((n, m))) < 0.3, c, 1.7e308),
    "one dear row": lambda rng, n, m: rng.random((n, m)) + 1e18 * (np.arange(n) == 3)[:, None],
    "large integers": lambda rng, n, m: rng.integers(0, 9, (n, m)) + 2**61,
}


@pytest.mark.parametrize("family", LARGER)
@pytest.mark.parametrize("shape", [(290, 290), (170, 200), (260, 140)])
def test_larger_tables_are_proved_and_no_dearer_than_scipys(family, shape):
    """These reach the auction, the short lists and the later stages."""
    costs = LARGER[family](np.random.default_rng(3), *shape)
    best = assign(costs)
    best.verify()
    theirs = linear_sum_assignment(costs / 2**20)
    assert total_of(best, costs, None) <= sum(map(exact, costs[theirs]))
    if costs.dtype == float:
        cheap = np.quantile(costs, 0.4)
        assign(costs, unassigned=cheap).verify()
        assign(as_sparse(np.where(costs <= cheap, costs, INF)), unassigned=1e3).verify()


def test_a_large_sparse_table_with_and_without_an_assignment():
    rng = np.random.default_rng(4)
    rows, cols = np.arange(3000).repeat(5), rng.integers(0, 3000, 15_000)
    costs = sparse.csr_array((rng.random(15_000), (rows, cols)), (3000, 3000))
    with pytest.raises(InfeasibleError) as caught:
        assign(costs)
    crowded = sorted(caught.value.nodes)
    assert len(set(costs[crowded].indices)) == len(crowded) - 1
    costs = sparse.csr_matrix(costs + sparse.identity(3000))
    costs.indices, costs.indptr = costs.indices.astype(np.int32), costs.indptr.astype(np.int32)
    best = assign(costs)
    best.verify()
    assert best.cost == pytest.approx(
        costs[sparse.csgraph.min_weight_full_bipartite_matching(costs)].sum()
    )


def test_a_difference_that_floats_cannot_add_up():
    assert assign([[1e18, 1e18], [1e-300, 2e-300]]).pairs.tolist() == [[0, 1], [1, 0]]
    assert assign([[1e18, 1e18], [2e-300, 1e-300]]).pairs.tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", "u8", "f2", "f4", ">f8", "g", object])
def test_every_dtype_and_layout(dtype):
    costs = np.array([[1, 0, 1], [0, 1, 1], [1, 1, 1]], dtype)
    for given in (costs, np.asfortranarray(costs), costs.repeat(2, axis=1)[:, ::2], costs.tolist()):
        best = assign(given)
        assert (best.cost, best.pairs.tolist()) == (1, [[0, 1], [1, 0], [2, 2]])
        best.verify()


def test_the_kind_of_the_cost():
    for costs, unassigned, wanted in (
        ([[1, INF]], None, 1),
        ([[1, 2]], 0.5, 0.5),
        ([[1.0, 2.0]], 5, 1.0),
        ([[Decimal("1.10")]], 5, Decimal("1.1")),
        ([[1.5]], Fraction(1, 3), Fraction(1, 3)),
        ([[1e308, INF], [INF, 1e308]], None, 2 * int(1e308)),
    ):
        cost = assign(costs, unassigned=unassigned).cost
        assert (cost, type(cost)) == (wanted, type(wanted))


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok"])
def test_a_stored_zero_is_a_free_pair(form):
    costs = sparse.coo_array(([0, 5, 1, 0], ([0, 0, 1, 1], [1, 0, 1, 0])), (2, 3)).asformat(form)
    assert assign(costs).pairs.tolist() == [[0, 1], [1, 0]]


FRAME = pd.DataFrame([[4, 1], [2, 8], [3, 9]], ["ann", "bo", "cy"], ["oven", "till"])


def test_labels():
    wanted = [("ann", "till"), ("bo", "oven")]
    assert assign(FRAME).pairs == assign(xr.DataArray(FRAME)).pairs == wanted
    assert assign(pl.from_pandas(FRAME.reset_index())).pairs == wanted
    for quotas in ({"till": 1, "oven": 2}, pd.Series({"till": 1, "oven": INF}), [2, 1]):
        best = pickle.loads(pickle.dumps(assign(FRAME, quotas=quotas)))
        assert (best.cost, best.pairs) == (6, [*wanted, ("cy", "oven")])
        best.verify()
    assert assign(FRAME, unassigned=pd.Series({"cy": 9, "bo": 0, "ann": 0})).pairs == [
        ("cy", "oven")
    ]


def test_the_crowded_rows_are_named():
    frame = pd.DataFrame([[1, INF, INF], [1, 1, 1], [2, INF, INF]], FRAME.index, [*"xyz"])
    with pytest.raises(InfeasibleError, match=r"rows 'ann', 'cy' .* only column 'x'") as caught:
        assign(frame)
    assert (caught.value.nodes, caught.value.shortfall) == ({"ann", "cy"}, 1)


@pytest.mark.parametrize(
    ("costs", "options", "message"),
    [
        ([[1, math.nan]], {}, r"\(0, 1\) is NaN. To forbid a pair, write inf"),
        ([[Fraction(1), math.nan]], {}, "is NaN. To forbid"),
        (FRAME.where(FRAME < 9), {}, r"\('cy', 'till'\) is NaN"),
        (FRAME.where(FRAME < 9), {"quotas": 2}, "is NaN"),
        (sparse.csr_array([[math.nan]]), {}, "is NaN"),
        (np.array([[1, -INF]]), {}, "-inf, which is an infinite gain"),
        ([[1, INF]], {"maximize": True}, "With maximize, -inf forbids"),
        ([1, 2], {}, "must be a matrix"),
        ([[1], [1, 2]], {}, "rows of equal length"),
        ([["a"]], {}, "holds numbers"),
        (None, {}, "must be a matrix"),
        (np.ma.masked_equal([[1, 2]], 2), {}, "masked"),
        (sparse.coo_array(([1, 2], ([0, 0], [0, 0]))), {}, "stored twice"),
        (FRAME.rename(index={"bo": "ann"}), {}, "'ann' twice"),
        (FRAME.assign(Total=FRAME.sum(axis=1)), {}, "could hold totals"),
        (
            pd.DataFrame([[4, 1], [2, 8], [6, 9]], [("a", 1), ("a", 2), ("All", "")]),
            {},
            "could hold totals",
        ),
        (FRAME.set_axis([1.0, math.nan, 2.0]), {}, "labels of costs.*missing"),
        ([[1, INF], [1, INF]], {"quotas": [0, 2]}, "only column 0, with room for 0"),
        (FRAME, {"quotas": 1.5}, "whole number"),
        (FRAME, {"quotas": [1, -1]}, "quota of column 'till' is negative"),
        (FRAME, {"quotas": [1, 1, 1]}, "must hold 2 numbers"),
        (FRAME, {"quotas": {"oven": 1}}, "no entry for column 'till'"),
        (FRAME, {"quotas": {"oven": 1, "till": 1, "mop": 1}}, "'mop' is not a column"),
        (FRAME, {"unassigned": math.nan}, "is NaN"),
        (FRAME, {"unassigned": -INF}, "infinite gain"),
        (FRAME, {"maximize": "no"}, "True or False"),
    ],
)
def test_bad_input(costs, options, message):
    with pytest.raises(InputError, match=message):
        assign(costs, **options)


def test_nan_is_found_wherever_it_stands():
    rng = np.random.default_rng(6)
    for base, dtype in itertools.product((rng.random((9, 300)), np.ones((9, 300))), ("f4", "f8")):
        for col in (0, 17, 127, 255, 299):
            for bad in (math.nan, -INF):
                costs = base.astype(dtype)
                costs[col % 9, col] = bad
                with pytest.raises(InputError, match=rf"\({col % 9}, {col}\) is"):
                    assign(costs)


@pytest.mark.parametrize("gate", [7, 1e5, 1e18, 2**62, Fraction(10**30, 3)])
def test_the_kept_prices_prove_a_gated_table(gate):
    rng = np.random.default_rng(7)
    for _ in range(40):
        shape, sign = rng.integers(2, 30, 2), rng.choice([1, -1]).item()
        near = rng.integers(-6, 7, shape) * (0.1 if type(gate) is float else 1)
        costs = np.where(rng.random(shape) < 0.1, near, np.full(shape, gate))
        best = assign(sign * costs, maximize=sign < 0)
        best.verify()
        assert len(best.pairs) == min(shape)


def test_the_cost_is_the_float_nearest_to_the_exact_sum():
    rng = np.random.default_rng(8)
    for spread in (1, 30, 60, 120, 900):
        for _ in range(60):
            terms = rng.integers(-9, 9, 5) * 2.0 ** rng.integers(-spread, spread, 5)
            assert assign(np.where(np.eye(5), terms, INF)).cost == math.fsum(terms)
    assert assign(np.full((3, 3), 2**52 + 1)).cost == 3 * 2**52 + 3


@pytest.mark.parametrize("options", [{}, {"quotas": 2}])
@pytest.mark.parametrize("size", [5, 200])
def test_the_proof_outlives_changes_to_the_table(size, options):
    costs = np.random.default_rng(9).random((size, size))
    best = assign(costs, **options)
    costs[:] = 0
    best.verify()
    assert pickle.loads(pickle.dumps(best)).pairs.tolist() == best.pairs.tolist()


def test_tiny_costs_beside_huge_ones_raise_no_underflow():
    rng = np.random.default_rng(1)
    for trial in range(300):
        rows = rng.integers(2, 8)
        costs = rng.choice([1e300, 1e-300, 3e-300, 1e200, 1, 0, 5e-324], (rows, rows + trial % 3))
        with np.errstate(all="raise"):
            result = assign(costs)
        result.verify()
