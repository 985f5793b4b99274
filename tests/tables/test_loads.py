"""``assign`` with minimums, several columns for a row, and as many pairs as possible."""

import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from oracles import COST_KINDS, exact, random_costs
from scipy import sparse
from scipy.optimize import linprog

from cutwater import InfeasibleError, InputError, VerificationError, assign

INF = math.inf


def totals_by_load(costs, sign, per_row, quotas, unassigned):
    """The least total for each load of the columns. A row may be short if that has a cost."""
    best = {(0,) * len(quotas): Fraction(0)}
    for row, wanted in enumerate(per_row):
        allowed, after = [col for col, cost in enumerate(costs[row]) if abs(cost) != INF], {}
        for count in range(wanted + 1):
            if count < wanted and abs(unassigned[row]) == INF:
                continue
            for cols in itertools.combinations(allowed, count):
                paid = [*costs[row, list(cols)], *[unassigned[row]] * (wanted - count)]
                for load, total in best.items():
                    then = tuple(taken + (col in cols) for col, taken in enumerate(load))
                    if all(np.less_equal(then, quotas)):
                        after[then] = min(
                            after.get(then, INF), total + sign * sum(map(exact, paid))
                        )
        best = after
    return best


def brute_force(costs, sign, per_row, min_quotas, quotas, unassigned, partial):
    free = [0] * len(costs) if unassigned is None else unassigned
    totals = totals_by_load(costs, sign, per_row, quotas, free)
    totals = {load: total for load, total in totals.items() if all(load >= min_quotas)}
    if unassigned is None:
        wanted = min(len(costs), sum(quotas)) if all(per_row == 1) else sum(per_row)
        wanted = max(map(sum, totals), default=0) if partial else wanted
        totals = {load: total for load, total in totals.items() if sum(load) == wanted}
    return sign * min(totals.values()) if totals else None


@pytest.mark.parametrize("kind", COST_KINDS)
def test_small_tables_against_brute_force(kind):
    rng = np.random.default_rng(len(kind) + 1)
    for _ in range(100):
        height, width = rng.integers(1, 5, 2)
        sign, share = rng.choice([1, -1]).item(), rng.choice([0, 0.2, 0.5])
        costs = random_costs(rng, kind, (height, width), share, sign * INF)
        per_row = rng.integers(0, min(width, 3) + 1, height) ** rng.integers(2)
        quotas = rng.integers(0, height + 1, width) ** (rng.random() < 0.8)
        least = rng.integers(0, quotas + 1) * (rng.random(width) < rng.choice([0, 0.6]))
        mode = rng.choice(["all", "all", "partial", "unassigned"])
        unassigned = random_costs(rng, kind, (height,), 0.2, sign * INF)
        options = {
            "per_row": per_row,
            "min_quotas": least,
            "quotas": quotas,
            "unassigned": unassigned if mode == "unassigned" else None,
            "partial": bool(mode == "partial"),
        }
        given = costs
        if costs.dtype != object and rng.random() < 0.3:
            places = np.nonzero(abs(costs) != INF)
            given = sparse.coo_array((costs[places], places), costs.shape)
        if (wanted := brute_force(costs, sign, **options)) is None:
            with pytest.raises(InfeasibleError) as caught:
                assign(given, maximize=sign < 0, **options)
            assert caught.value.nodes
            assert caught.value.shortfall > 0
            continue
        best = assign(given, maximize=sign < 0, **options)
        best.verify()
        paid = [costs[row, col] for row, col in best.pairs]
        if mode == "unassigned":
            paid += [*unassigned.repeat(per_row - np.bincount(best.pairs[:, 0], minlength=height))]
        assert sum(map(exact, paid)) == wanted


@pytest.mark.parametrize(("per_row", "least", "most"), [(1, 8, 14), (3, 28, 33), (2, 0, 25)])
def test_larger_tables_against_a_linear_program(per_row, least, most):
    rng = np.random.default_rng(per_row)
    costs = rng.random((120, 12)) + rng.random(12)
    of_rows, of_cols = sparse.kron(np.eye(120), np.ones(12)), sparse.kron(np.ones(120), np.eye(12))
    wanted = linprog(
        costs.ravel(),
        sparse.vstack((of_cols, -of_cols)),
        [most] * 12 + [-least] * 12,
        of_rows,
        [per_row] * 120,
        (0, 1),
    )
    best = assign(costs, per_row=per_row, min_quotas=least, quotas=most)
    best.verify()
    assert best.cost == pytest.approx(wanted.fun)


@pytest.mark.parametrize("kind", COST_KINDS)
def test_tables_with_many_entries_to_rule_out_agree_with_solving_on_all_of_them(kind, monkeypatch):
    rng = np.random.default_rng(len(kind))
    for sign, share, options in (
        (1, 0, {"quotas": 3}),
        (-1, 0.3, {"quotas": 3, "min_quotas": 2}),
        (1, 0.8, {"quotas": 2, "partial": True}),
        (-1, 0, {"quotas": 2, "min_quotas": 1, "unassigned": 1}),
    ):
        costs = random_costs(rng, kind, (60, 50), share, sign * INF)
        best = assign(costs, maximize=sign < 0, per_row=2, **options)
        best.verify()
        with monkeypatch.context() as patch:
            patch.setattr("cutwater.engine.loads._SPARE", 100)
            assert best.cost == assign(costs, maximize=sign < 0, per_row=2, **options).cost


def test_a_large_table_that_has_no_assignment_names_the_crowded_rows():
    costs = np.random.default_rng(0).random((60, 50))
    costs[:4, 2:] = INF
    with pytest.raises(InfeasibleError) as caught:
        assign(costs, per_row=2, quotas=3)
    assert (caught.value.nodes, caught.value.shortfall) == ({0, 1, 2, 3}, 2)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([[0, 0], [0, 0], [1, 1], [1, 2]], "more than once"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "less than it must"),
        ([[0, 0], [0, 2], [1, 0], [1, 1]], "not proved best"),
    ],
)
def test_verify_refuses_pairs_that_break_a_load_or_cost_more(pairs, message):
    costs = np.array([[1, 2, 9], [1, 3, 5]])
    best = assign(costs, per_row=2, quotas=2, min_quotas=[0, 0, 1])
    assert best.columns.tolist() == [[0, 1], [0, 2]]
    cost = int(costs[tuple(np.transpose(pairs))].sum())
    with pytest.raises(VerificationError, match=message):
        replace(best, cost=cost, value=cost, _pairs=np.array(pairs)).verify()


def test_verify_refuses_too_few_pairs_of_a_partial_assignment():
    best = assign([[1, 9, INF], [2, INF, INF], [8, INF, INF]], partial=True)
    assert best.columns.tolist() == [1, 0, -1]
    with pytest.raises(VerificationError, match="not proved best"):
        replace(best, cost=1.0, value=1.0, _pairs=np.array([[0, 0]])).verify()


def test_columns_are_positions_and_the_rest_are_labels():
    table = pd.DataFrame([[1, INF, INF], [2, INF, INF]], ["ann", "bo"], ["oven", "till", "door"])
    with pytest.raises(InfeasibleError, match="pass partial=True"):
        assign(table)
    best = assign(table, partial=True)
    assert (best.pairs, best.columns.tolist()) == ([("ann", "oven")], [0, -1])
    assert (best.unassigned_rows, best.unassigned_columns) == (["bo"], ["till", "door"])


def test_arrays_suit_libraries_that_share_memory_and_verify_sees_a_change():
    for name in ("pairs", "columns", "unassigned_rows"):
        best = assign([[1, 5], [4, 2], [9, 9]])
        array = getattr(best, name)
        assert (array.dtype, array.flags.writeable, array.flags.c_contiguous) == ("i8", True, True)
        array.flat[0] = 1
        with pytest.raises(VerificationError):
            best.verify()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_quotas": 2}, "column 0 has a minimum above its quota"),
        ({"min_quotas": [0, 0, INF], "quotas": INF}, "column 2 has a minimum above the number of"),
        ({"per_row": [1, 4], "quotas": 2}, "row 1 has a per_row above the number of columns"),
        ({"per_row": 1.5}, "must be a whole number"),
        ({"per_row": -1}, "is negative"),
        ({"per_row": 2}, "rows 0, 1 must have 4 of the places.* room for 3"),
        ({"min_quotas": 1}, "columns 0, 1, 2 must get 3 of the rows.* just 2$"),
        ({"partial": True, "unassigned": 1}, "only one of them"),
        ({"partial": "no"}, "partial"),
    ],
)
def test_impossible_loads_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        assign([[1, 2, 3], [4, 5, 6]], **options)
