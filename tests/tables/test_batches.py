"""A batch gives exactly the answers of the single calls, whatever the number of workers."""

import pickle
import signal
import threading
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import sparse
from scipy.optimize import linear_sum_assignment, linprog

from cutwater import (
    InfeasibleError,
    InputError,
    VerificationError,
    assign,
    assign_many,
    transport,
    transport_many,
)

SHAPES = [(1, 1), (1, 5), (5, 1), (3, 3), (6, 6), (7, 13), (13, 7), (33, 33), (90, 9), (130, 140)]


def gated(rng, shape, gate):
    return np.where(rng.random(shape) < 0.15, rng.integers(1, 99, shape), gate)


KINDS = {
    "floats": lambda rng, shape: rng.normal(size=shape),
    "float32": lambda rng, shape: rng.random(shape, np.float32),
    "float16": lambda rng, shape: rng.random(shape).astype(np.float16),
    "ranks": lambda rng, shape: rng.integers(0, 4, shape, np.int32),
    "flags": lambda rng, shape: rng.random(shape) < 0.1,
    "tenths": lambda rng, shape: rng.integers(0, 9, shape) / 10,
    "float32 tenths": lambda rng, shape: (rng.integers(0, 9, shape) / 10).astype(np.float32),
    "near ties": lambda rng, shape: rng.integers(0, 3, shape) + rng.random(shape) * 3e-7,
    "gated": lambda rng, shape: gated(rng, shape, 10**6),
    "gated floats": lambda rng, shape: gated(rng, shape, 700) / 7,
    "hugely gated": lambda rng, shape: gated(rng, shape, 2**63 - 1),
    "scores": lambda rng, shape: gated(rng, shape, 0).astype(np.float32),
    "long": lambda rng, shape: rng.integers(-(2**62), 2**62, shape),
    "long ties": lambda rng, shape: 2**60 + rng.integers(0, 9, shape),
    "tiny": lambda rng, shape: rng.random(shape) * 1e-310,
    "any size": lambda rng, shape: 10.0 ** rng.uniform(-40, 40, shape),
}


def require_same_assignments(tables, **options):
    singles = [assign(table, **options) for table in tables]
    for workers in (1, 3):
        batch = assign_many(tables, workers=workers, **options)
        assert [c.tolist() for c in batch.columns] == [one.columns.tolist() for one in singles]
        assert batch.costs.tolist() == [one.cost for one in singles]
    assert [(one.cost, type(one.cost)) for one in batch] == [
        (s.cost, type(s.cost)) for s in singles
    ]
    return batch


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("unassigned", [None, 1, 0.25])
def test_the_answers_are_those_of_assign(kind, maximize, unassigned):
    rng = np.random.default_rng(1)
    tables = [KINDS[kind](rng, shape) for shape in SHAPES]
    require_same_assignments(tables, maximize=maximize, unassigned=unassigned).verify()
    for shape in ((12, 4, 4), (6, 20, 9)):
        stack = KINDS[kind](rng, shape)
        batch = require_same_assignments(stack, maximize=maximize, unassigned=unassigned)
        assert (batch.columns.shape, batch.columns.dtype) == (shape[:2], np.int64)


@pytest.mark.parametrize("shape", [(5, 5), (9, 4), (4, 9), (40, 40)])
@pytest.mark.parametrize("noise", [1, 1e-6, 1e-7, 1e-8])
def test_rounding_never_hides_a_better_assignment(shape, noise):
    rng = np.random.default_rng(2)
    tables = rng.integers(-9, 10, (100, *shape)) + noise * rng.random((100, *shape))
    batch = assign_many(tables)
    for table, columns in zip(tables, batch.columns, strict=True):
        assert columns[columns >= 0].tolist() == linear_sum_assignment(table)[1].tolist()


@pytest.mark.parametrize("kind", ["floats", "ranks", "float32 tenths", "gated", "scores"])
@pytest.mark.parametrize("shape", [(20, 20), (60, 12)])
def test_ordinary_tables_stay_in_the_compiled_loop(kind, shape):
    tables = KINDS[kind](np.random.default_rng(3), (50, *shape))
    assert not assign_many(tables, maximize=kind == "scores")._answers.others


@pytest.mark.parametrize("top", [1, 2**13, 2**26, 2**27 - 1, 2**27, 2**27 + 1, 2**31 - 1])
@pytest.mark.parametrize("dtype", ["i4", "i8"])
@pytest.mark.parametrize("maximize", [False, True])
def test_tied_integers_are_exact_up_to_any_size(top, dtype, maximize):
    rng = np.random.default_rng(15)
    shapes = [*rng.integers(1, 9, (20, 2)), (7, 7), (90, 90), (91, 91), (8, 1024), (1025, 7)]
    picks = [[-top, 1 - top, 0, top - 1, top], [-top, 1 - top], [0], [top, top - 1]]
    tables = [rng.choice(picks[at % 4], shape).astype(dtype) for at, shape in enumerate(shapes)]
    batch = require_same_assignments(tables, maximize=maximize)
    batch.verify()
    best = [table[linear_sum_assignment(table, maximize)].sum(dtype=np.int64) for table in tables]
    assert batch.costs.tolist() == best


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("sign", [1, -1])
def test_forbidden_pairs_are_never_chosen(dtype, sign):
    rng = np.random.default_rng(9)
    tables = np.where(rng.random((200, 5, 6)) < 0.6, np.inf, rng.normal(size=(200, 5, 6)))
    chain = np.where(np.eye(12), 0.99, np.where(np.eye(12, k=1), -0.99, np.inf))
    tables = [(sign * table).astype(dtype) for table in (chain, *tables)]
    require_same_assignments(tables, maximize=sign < 0, partial=True).verify()
    require_same_assignments(tables, maximize=sign < 0, unassigned=sign * 3)
    with pytest.raises(InputError, match=r"table 0: .* infinite gain"):
        assign_many(tables, maximize=sign > 0)


def test_a_list_may_mix_every_form_of_table():
    table = np.array([[4, 1, 3], [2, 0.5, np.inf]])
    tables = [table, table.T, table.tolist(), table[:0], table[:, :0], table.astype(">f8")]
    tables += [pd.DataFrame(table, ["a", "b"], [*"xyz"]), sparse.csr_array(table)]
    tables += [[[Fraction(1, 3), 1]], [[Decimal("0.1")]], [[2**70, 2**71]], [[1, np.inf]], [[2]]]
    for options in ({}, {"unassigned": 2}, {"unassigned": Fraction(1, 3)}, {"quotas": 2}):
        require_same_assignments(tables, **options).verify()
    assert assign_many(tables)[6].pairs == [("a", "y"), ("b", "x")]


class Tensor:
    """Behaves as a tensor of bfloat16 that requires gradients."""

    def __init__(self, array):
        self.shape, self.dtype, self.array = array.shape, "bfloat16", array

    def __array__(self, dtype=None, copy=None):
        raise TypeError("cannot convert")

    def detach(self):
        return self

    cpu = detach

    def float(self):
        return self.array.astype(np.float32)


def test_tensors_are_read():
    tables = np.array([[[4, 1], [2, 8]], [[1, 5], [3, 2]]])
    for given in (Tensor(tables), [Tensor(table) for table in tables]):
        batch = assign_many(given)
        assert np.array_equal(batch.columns, [[1, 0], [0, 1]])
        assert not batch._answers.others
        masses = Tensor(np.ones((2, 2))), Tensor(np.full(2, 0.25))
        assert transport_many(given, *masses, normalize=True).costs.tolist() == [1.5, 1.5]


def test_options_apply_to_every_table():
    tables = np.random.default_rng(4).integers(0, 9, (5, 3, 2))
    for options in ({"unassigned": [1, np.inf, 4]}, {"unassigned": {0: 1, 1: 2, 2: 3}}):
        require_same_assignments(tables, **options).verify()
    require_same_assignments(tables, quotas=[2, 1]).verify()
    require_same_assignments(tables, per_row=2, quotas=3).verify()
    require_same_assignments(np.where(tables > 3, np.inf, tables), partial=True).verify()
    require_same_assignments(xr.DataArray(tables, {"r": [*"abc"]}, ["t", "r", "c"])).verify()


@pytest.mark.parametrize("shape", [(0, 2, 3), (2, 0, 3), (2, 3, 0)])
def test_empty_batches_and_tables(shape):
    batch = assign_many(np.zeros(shape), workers=2)
    assert (batch.columns.shape, batch.costs.tolist()) == (shape[:2], [0] * shape[0])
    batch.verify()
    assert transport_many(np.zeros(shape), 0, 0).flows.shape == shape


@pytest.mark.parametrize(
    ("solve", "part"),
    [(assign_many, "columns"), (lambda tables: transport_many(tables, 1, 1), "flows")],
)
def test_a_batch_is_a_sequence_that_hands_out_checked_copies(solve, part):
    tables = np.random.default_rng(5).random((3, 4, 4))
    batch = solve(tables)
    tables[:] = 0
    assert len(batch) == len(list(batch)) == 3
    assert batch[-1].cost == batch.costs[2] > 0
    with pytest.raises(IndexError):
        batch[3]
    pickle.loads(pickle.dumps(batch)).verify()
    for name in ("costs", part):
        getattr(batch, name)[1] += 1
        with pytest.raises(VerificationError, match=f"table 1: {name}"):
            batch.verify()
        batch[1].verify()
        batch = pickle.loads(pickle.dumps(solve(np.ones((3, 4, 4)))))


@pytest.mark.parametrize("workers", [1, 4])
def test_an_error_names_the_first_table_at_fault(workers):
    tables = np.random.default_rng(6).random((99, 3, 3))
    tables[70:, 1, 2], tables[41, :2, 1:] = np.nan, np.inf
    for solve in (assign_many, lambda given, workers: transport_many(given, 1, 1, workers=workers)):
        with pytest.raises(InfeasibleError, match=r"^table 41: ") as caught:
            solve(tables, workers=workers)
        assert caught.value.shortfall == 1
        with pytest.raises(InputError, match=r"^table 20: the cost at \(1, 2\) is NaN"):
            solve(tables[50:], workers=workers)


ONES = np.ones((2, 2, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: assign_many(ONES[0]), r"pass \[table\]"),
        (lambda: assign_many(iter(ONES)), "3-D array or a list"),
        (lambda: assign_many([[1, 2], [3, 4]]), "table 0: costs must be a matrix"),
        (lambda: assign_many(ONES, workers=0), "workers must be"),
        (lambda: assign_many(ONES, workers=True), "workers must be"),
        (lambda: assign_many(np.ma.array(ONES, mask=ONES)), "masked"),
        (lambda: assign_many([ONES[0], np.ones((3, 2))], unassigned=[1, 1]), "table 1: "),
        (lambda: transport_many(ONES, [[1, 1], [2]], 1), "table 1: supplies must hold 2"),
        (lambda: transport_many(ONES, np.array([[1, 1], [1, np.nan]]), 1), "table 1: .* NaN"),
        (lambda: transport_many(ONES, np.inf, 1, partial=True), "table 0: .* infinite"),
        (lambda: transport_many(ONES, "1", 1), "table 0: "),
        (lambda: transport_many(ONES, ONES, 1), "table 0: supplies must hold 2"),
        (lambda: transport_many(-np.inf * ONES, 1, 1), "table 0: .* infinite gain"),
        (lambda: transport_many(ONES, [[1, 1]], 1), "1 lists, but there are 2 tables"),
        (lambda: transport_many(ONES, [[1, 1], 1], 1), "mixes numbers and lists"),
        (lambda: transport_many(ONES, pd.DataFrame(ONES[0]), 1), "either could count"),
        (lambda: transport_many(ONES, np.array([[1, 1], [1, 2]]), 1), "table 1: the supplies add"),
        (lambda: transport_many(ONES, np.array([[1, 1], [3, -1]]), 1), "table 1: .* negative"),
        (lambda: transport_many(ONES, np.array([[1, 1], [0, 0]]), 1, normalize=True), "table 1"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("solve", [assign_many, partial(transport_many, supplies=1, demands=1)])
def test_ctrl_c_stops_every_thread(solve, workers):
    tables, threads = np.random.default_rng(7).random((1000, 60, 60)), set(threading.enumerate())
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_REAL, 0.003)
            solve(tables, workers=workers)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    for thread in set(threading.enumerate()) - threads:
        if thread.is_alive():  # Ctrl-C can come while a thread is still starting.
            thread.join()
    solve(tables[:2]).verify()


def shares(rng, shape, dtype=float):
    masses = np.exp(rng.normal(0, 3, shape)).astype(dtype)
    return masses / masses.sum(axis=-1, keepdims=True)


MASSES = {
    "shared": lambda rng, n, h, w: (shares(rng, h), shares(rng, w), {}),
    "each": lambda rng, n, h, w: (shares(rng, (n, h)), shares(rng, (n, w), np.float32), {}),
    "whole": lambda rng, n, h, w: (w, np.full((n, w), h), {}),
    "partial": lambda rng, n, h, w: (rng.integers(0, 9, (n, h)), 2.5, {"partial": True}),
    "shares": lambda rng, n, h, w: (rng.random((n, h), np.float32), 1, {"normalize": True}),
    "fractions": lambda rng, n, h, w: (1, rng.integers(1, 9, (n, w)), {"normalize": True}),
}


@pytest.mark.parametrize("kind", ["floats", "float32", "ranks", "tenths", "long", "tiny"])
@pytest.mark.parametrize("masses", MASSES)
@pytest.mark.parametrize("shape", [(5, 5, 5), (3, 9, 14), (2, 140, 3)])
def test_the_plans_are_those_of_transport(kind, masses, shape):
    rng = np.random.default_rng(8)
    tables, (*sides, options) = KINDS[kind](rng, shape), MASSES[masses](rng, *shape)
    singles = [
        transport(table, *(side[at] if np.ndim(side) == 2 else side for side in sides), **options)
        for at, table in enumerate(tables)
    ]
    for given, workers in ((tables, 1), (list(tables), 3)):
        batch = transport_many(given, *sides, workers=workers, **options)
        assert batch.costs.tolist() == [one.cost for one in singles]
        assert [flows.tolist() for flows in batch.flows] == [one.flows.tolist() for one in singles]
        assert isinstance(batch.flows, np.ndarray) == (given is tables)
        batch.verify()


def plan_of(result):
    return result.cost, type(result.cost), result.flows.dtype, result.flows.tolist()


def require_same_plans(tables, supplies, demands, **options):
    """Check a batch against ``transport``. The masses must have an item for each table."""
    problems = zip(tables, supplies, demands, strict=True)
    singles = [transport(*problem, **options) for problem in problems]
    for workers in (1, 2):
        batch = transport_many(tables, supplies, demands, workers=workers, **options)
        assert batch.costs.tolist() == [one.cost for one in singles]
        assert [(f.dtype, f.tolist()) for f in batch.flows] == [plan_of(s)[2:] for s in singles]
    assert list(map(plan_of, batch)) == list(map(plan_of, singles))
    return batch


def split(rng, total, count):
    return rng.multinomial(total, np.full(count, 1 / count))


BALANCED = {
    "integers": lambda rng, count: split(rng, 12, count),
    "long": lambda rng, count: split(rng, 8, count) * 2**50 + split(rng, 5, count),
    "tenths": lambda rng, count: (split(rng, 30, count) / 10).tolist(),
    "uniform": lambda rng, count: np.full(count, 1 / count),
    "softmax": lambda rng, count: shares(rng, count),
    "float32 softmax": lambda rng, count: shares(rng, count, np.float32),
    "listed float32": lambda rng, count: list(shares(rng, count, np.float32)),
    "float16": lambda rng, count: shares(rng, count).astype(np.float16),
    "mixed": lambda rng, count: split(rng, 3, count) if count % 2 else 3 * shares(rng, count),
    "tiny": lambda rng, count: split(rng, 9, count) * 5e-324,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("masses", BALANCED)
def test_ties_and_rounding_fall_as_in_transport(kind, masses):
    rng = np.random.default_rng(10)
    shapes = rng.integers(1, 12, (8, 2)).tolist()
    tables = [KINDS[kind](rng, shape) for shape in shapes]
    sides = [[BALANCED[masses](rng, shape[axis]) for shape in shapes] for axis in (0, 1)]
    require_same_plans(tables, *sides).verify()
    sides[0] = [np.asarray(side) * 3 for side in sides[0]]
    require_same_plans(tables, *sides, normalize=True)
    require_same_plans(tables, *sides, partial=True)
    require_same_plans([table.T for table in tables], *sides[::-1], partial=True)


@pytest.mark.parametrize("reach", [1, 20, 300])
def test_shares_of_any_size_are_rounded_to_the_nearest_float(reach):
    rng = np.random.default_rng(11)
    tables = rng.normal(size=(100, 3, 4)) * 10.0 ** rng.uniform(-reach, reach / 2, (100, 1, 1))
    sides = [10.0 ** rng.uniform(-reach, reach, (100, count)) for count in (3, 4)]
    batch = require_same_plans(tables, *sides, normalize=True)
    assert len(batch._plans.others) < 50


@pytest.mark.parametrize("kind", ["floats", "float32", "ranks", "flags"])
@pytest.mark.parametrize("masses", ["integers", "uniform", "softmax", "float32 softmax"])
def test_ordinary_plans_are_compiled_and_cost_what_a_linear_program_does(kind, masses):
    rng = np.random.default_rng(12)
    tables = KINDS[kind](rng, (6, 7, 9))
    sides = [np.array([BALANCED[masses](rng, count) for _ in tables]) for count in (7, 9)]
    batch = require_same_plans(tables, *sides)
    assert not batch._plans.others
    sums = np.vstack([np.eye(7).repeat(9, axis=1), np.tile(np.eye(9), 7)])
    for table, supplies, demands, cost in zip(tables, *sides, batch.costs, strict=True):
        scaled = demands * (supplies.sum(dtype=float) / demands.sum(dtype=float))
        best = linprog(table.ravel().astype(float), A_eq=sums, b_eq=np.append(supplies, scaled))
        assert cost == pytest.approx(best.fun, abs=1e-5)


def test_plans_avoid_forbidden_routes():
    rng = np.random.default_rng(13)
    tables = np.where(rng.random((60, 4, 5)) < 0.5, np.inf, rng.normal(size=(60, 4, 5)))
    sides = [rng.integers(0, 4, (60, count)) for count in (4, 5)]
    require_same_plans(tables, *sides, partial=True).verify()
    apart = np.array([[[1, np.inf, np.inf], [np.inf, 2, 3]]])
    require_same_plans(apart, [[0.7, 0.3]], [[0.7, 0.1, 0.2]]).verify()


def test_one_loop_takes_tables_of_very_different_sizes():
    rng = np.random.default_rng(14)
    shapes = [(2, 2), (40, 1500), (3, 3), (150, 150), (151, 151), (1500, 40), (2, 300), (5, 4)]
    sides = [[shares(rng, shape[axis]) for shape in shapes] for axis in (0, 1)]
    batch = require_same_plans([rng.random(shape) for shape in shapes], *sides)
    assert sorted(batch._plans.others) == [4, 6]


def test_a_batch_keeps_its_own_masses():
    supplies, demands = np.array([[1.0, 2.0]]), np.array([2, 1])
    batch = transport_many(np.array([[[1, 4], [3, 2]]]), supplies, demands)
    supplies[:], demands[:] = 0, 0
    assert batch[0].cost == 6
    batch.verify()


def test_plans_for_tables_of_any_shape_and_form():
    frame = pd.DataFrame([[1, 4], [3, 2]], ["mill", "mine"], ["east", "west"])
    tables = [frame, sparse.csr_array(frame), np.array([[2, 5, 1]])]
    supplies = [{"mine": 4, "mill": 6}, [5, 5], np.array([3])]
    batch = transport_many(tables, supplies, [[7, 3], [7, 3], [1, 1, 1]])
    assert batch.costs.tolist() == [15, 17, 8]
    assert batch.flows[0].loc["mill", "east"] == 6
    batch.verify()
    batch.flows[1][0, 0] += 1
    with pytest.raises(VerificationError, match="table 1"):
        batch.verify()
