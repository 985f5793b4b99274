"""Transport with costs for unused supply and unmet demand, against a linear program."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linprog

from cutwater import InfeasibleError, InputError, Network, pairwise, transport, transport_many
from tests.networks.test_leftovers import UNITS, random_prices, times

INF = math.inf


def by_linear_program(costs, supplies, demands, unused, unmet):
    """The least cost, or None. It has a variable for each entry, each row and each column."""
    (height, width), eye, ones = costs.shape, sparse.identity, np.ones
    sums = sparse.vstack(
        (sparse.kron(eye(height), ones((1, width))), sparse.kron(ones((1, height)), eye(width)))
    )
    prices = np.concatenate(
        (costs.ravel(), np.broadcast_to(unused, height), np.broadcast_to(unmet, width))
    ).astype(float)
    found = linprog(
        np.where(prices == INF, 0, prices),
        A_eq=sparse.hstack((sums, eye(height + width))),
        b_eq=np.append(supplies, demands),
        bounds=np.column_stack((np.zeros(len(prices)), np.where(prices == INF, 0, INF))),
    )
    return None if found.status else found.fun


def random_problem(rng, height, width):
    costs = rng.integers(-2, 12, (height, width)).astype(object)
    costs[rng.random(costs.shape) < rng.choice([0, 0.4])] = INF
    prices = random_prices(rng, max(height, width))
    masses = rng.integers(0, 6, height), rng.integers(0, 6, width)
    return costs, *masses, prices[0, :height], prices[1, :width]


def compare(wanted, table, supplies, demands, unused, unmet):
    """Solve, and check the cost and the proof. Returns the plan, or None if there is none."""
    if wanted is None:
        with pytest.raises(InfeasibleError):
            transport(table, supplies, demands, unused_cost=unused, unmet_cost=unmet)
        return None
    best = transport(table, supplies, demands, unused_cost=unused, unmet_cost=unmet)
    assert float(best.cost) == pytest.approx(wanted, abs=1e-9)
    pickle.loads(pickle.dumps(best)).verify()
    best.verify()
    return best


@pytest.mark.parametrize("unit", UNITS)
def test_small_tables(unit):
    rng, solved = np.random.default_rng(1), 0
    for _ in range(100):
        costs, *lines = problem = random_problem(rng, *rng.integers(1, 6, 2))
        wanted = by_linear_program(*problem)
        exact = None if wanted is None else round(wanted) * unit**2
        table = times(costs.ravel(), unit).reshape(costs.shape)
        best = compare(
            None if exact is None else float(exact), table, *(times(part, unit) for part in lines)
        )
        if best is not None:
            assert unit == 0.1 or best.cost == exact
            solved += 1
    assert solved > 40


def as_sparse(costs):
    allowed = np.nonzero(costs != INF)
    return sparse.csr_array((costs[allowed].astype(int), allowed), costs.shape)


@pytest.mark.parametrize(
    "form",
    [
        as_sparse,
        lambda costs: as_sparse(costs).astype(float),
        lambda costs: costs.astype(np.float32),
        lambda costs: costs.astype(float),
        lambda costs: pd.DataFrame(costs.astype(float)),
        lambda costs: costs.tolist(),
    ],
)
@pytest.mark.parametrize("unit", [1, 0.3, Fraction(2, 3), Decimal("0.7")])
def test_each_form_of_table_with_each_kind_of_cost(form, unit):
    rng = np.random.default_rng(2)
    for _ in range(12):
        costs, *masses, unused, unmet = random_problem(rng, 5, 4)
        prices = times(unused, unit), times(unmet, unit)
        compare(by_linear_program(costs, *masses, *prices), form(costs), *masses, *prices)


@pytest.mark.parametrize("shape", [(400, 3), (3, 400), (160, 210)])
def test_tall_wide_and_large_tables(shape):
    rng = np.random.default_rng(3)
    costs = abs(rng.random((shape[0], 1)) - rng.random(shape[1]))
    supplies, demands = (rng.random(count) / count for count in shape)
    for prices in ((rng.random(shape[0]) / 9, rng.random(shape[1]) / 9), (0, INF), (INF, 0.1)):
        problem = costs, supplies, demands, *prices
        compare(by_linear_program(*problem), *problem)


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0)])
def test_an_empty_table(shape):
    best = transport(np.zeros(shape), 2, 3, unused_cost=5, unmet_cost=7)
    assert (best.cost, best.verify()) == (10 * shape[0] + 21 * shape[1], None)


@pytest.mark.parametrize("unit", [1, 0.1, Fraction(1, 4)])
@pytest.mark.parametrize("axes", [1, 2])
def test_points_agree_with_their_table(unit, axes):
    rng = np.random.default_rng(4)
    x, y = (rng.integers(0, 50, (count, axes)) for count in (510, 110))
    if unit == 0.1:
        x, y = x * unit, y * unit
    points, table = pairwise(x, y, "cityblock"), abs(x[:, None] - y).sum(axis=2)
    some = np.where(rng.random(510) < 0.1, INF, times(rng.integers(-3, 4, 510), unit))
    for demand, *prices in (
        (4, 0, INF),
        (Fraction(51, 11), some, INF),
        (5, unit, 2 * unit),
        (5, INF, 3 * unit),
        (4, some, -unit),
        (4, 0, times(rng.integers(0, 5, 110), unit)),
    ):
        wanted = transport(table, 1, demand, unused_cost=prices[0], unmet_cost=prices[1]).cost
        best = compare(float(wanted), points, 1, demand, *prices)
        assert best.cost == wanted
    for demand, prices, count in ((5, {"unused_cost": 0}, 110), (4, {"unmet_cost": 1}, 510)):
        with pytest.raises(InfeasibleError) as caught:
            transport(points, 1, demand, **prices)
        assert (len(caught.value.nodes), caught.value.shortfall) == (count, abs(510 - 110 * demand))


def test_what_points_cannot_take():
    points = pairwise(np.arange(4100.0)[:, None], np.arange(4100.0)[:, None])
    with pytest.raises(InputError, match="give one unmet_cost for all columns"):
        transport(points, 1, 1, unmet_cost=np.arange(4100))
    with pytest.raises(InputError, match="unused_cost may be at most"):
        transport(points, 1, 1, unused_cost=10**400)


RATES = pd.DataFrame([[1, 4, INF], [INF, INF, 2]], ["mill", "mine"], ["east", "west", "north"])


def test_the_columns_that_cannot_be_served_are_named():
    with pytest.raises(InfeasibleError) as caught:
        transport(RATES, [5, 9], [4, 3, 1], unused_cost=0)
    assert (caught.value.nodes, caught.value.shortfall) == ({"east", "west"}, 2)
    assert str(caught.value) == (
        "no plan exists: columns 'east', 'west' must receive 7, but can use only row 'mill', with "
        "just 5, which leaves 2 unmet"
    )
    with pytest.raises(InfeasibleError, match=r"row 'mine' must ship 9, .* leaves 8 unused"):
        transport(RATES, [5, 9], [4, 3, 1], unmet_cost=9)


def test_costs_by_label_and_on_a_network():
    lanes = Network.from_edges(
        [("mill", "east", 9), ("mill", "west", 9), ("mine", "north", 9)], costs=[1, 4, 2]
    )
    masses = {"mill": 5, "mine": 9}, {"east": 4, "west": 3, "north": 1}
    for table in (RATES, lanes):
        best = transport(
            table, *masses, unused_cost={"mine": -1}, unmet_cost=pd.Series({"west": 6})
        )
        assert (best.cost, best.unused, best.unmet) == (14, {"mine": 8}, {"west": 2})
        assert best.prices == ({"mill": -2, "mine": -1}, {"east": 3, "west": 6, "north": 3})
        best.verify()


def test_rounding_makes_no_shortage():
    rng = np.random.default_rng(5)
    for one, other in rng.random((30, 2)):
        best = transport(RATES, [one + other, 9], [one, other, 1], unused_cost=0)
        assert (best.unmet, best.verify()) == ({}, None)
        shares = [side / side.sum() for side in rng.random((2, 6))]
        best = transport(rng.random((6, 6)), *shares, unused_cost=0, unmet_cost=5)
        assert (best.unused.any(), best.unmet.any(), best.verify()) == (False, False, None)


@pytest.mark.parametrize("container", [np.array, list])
def test_a_batch_passes_the_costs_on(container):
    rng = np.random.default_rng(6)
    tables, unmet = rng.integers(0, 9, (6, 3, 4)), rng.random((6, 4)) * 5
    batch = transport_many(container(tables), 4, 3, unused_cost=[0, 1, -1], unmet_cost=unmet)
    wanted = [
        by_linear_program(table, [4] * 3, [3] * 4, [0, 1, -1], prices)
        for table, prices in zip(tables, unmet, strict=True)
    ]
    assert batch.costs.tolist() == pytest.approx(wanted)
    assert batch[5].unmet.any()
    batch.verify()
    with pytest.raises(InfeasibleError, match="table 0: no plan exists: columns"):
        transport_many(container(tables), 1, 3, unused_cost=0)


def test_shares_may_be_left_over():
    best = transport([[1, 9], [9, 9]], [1, 3], 5, normalize=True, unused_cost=1, unmet_cost=1)
    assert (best.cost, best.verify()) == (Fraction(7, 4), None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"unused_cost": 0, "partial": True}, "leave out partial=True"),
        ({"unmet_cost": {"east": -INF}}, "unmet_cost of column 'east' is minus infinity"),
        ({"unmet_cost": {"mill": 1}}, "'mill'"),
        ({"unused_cost": [1, 2, 3]}, "must hold 2 numbers"),
        ({"unused_cost": RATES["west"]}, "is the column 'west' of costs"),
        ({}, "unused_cost=0"),
    ],
)
def test_bad_costs(options, message):
    with pytest.raises(InputError, match=message):
        transport(RATES, 5, 1, **options)
