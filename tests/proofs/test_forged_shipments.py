"""Each clause of the checker for tables must refuse a claim that breaks only that clause."""

import dataclasses
import math
from fractions import Fraction

import numpy as np
import pytest

from cutwater import VerificationError, assign
from cutwater.arithmetic.numbers import Given
from cutwater.proofs.shipping import Shipment, Table, check_shipment

INF = math.inf


def check(costs, entries, of_rows, of_cols, outside=None, places=None):
    """Each row has 1 and each column wants 1. The claimed cost is that of the entries."""
    costs, shape = np.array(costs), (len(of_rows), len(of_cols))
    rows, cols, amounts = np.array(entries, int).reshape(-1, 3).T
    paid = [costs[row, col].item() * amount for row, col, amount in entries]
    paid += [cost for row, cost in enumerate(outside or ()) if row not in rows]
    values = costs.ravel() if places is None else costs.ravel()[places]
    outside = outside and np.array(outside, object)
    check_shipment(
        Table(Given(values), *shape, 1, places and np.array(places), None, outside),
        *(np.ones(count, int) for count in shape),
        Shipment(rows, cols, amounts),
        sum(Fraction(cost) for cost in paid if cost != INF),
        (Given(np.array(of_rows, object)), Given(np.array(of_cols, object))),
    )


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (([[1]], [(0, 0, -1)], [1], [0]), "no positive amount"),
        (([[1, 1]], [(0, 0, 1), (0, 1, 1)], [1], [0, 0]), "row 0 gives more"),
        (([[1], [1]], [(0, 0, 1), (1, 0, 1)], [1, 1], [0]), "column 0 takes more"),
        (([[INF, 1.0]], [(0, 0, 1)], [1], [0, 0]), "is forbidden"),
        (([[1, 1]], [(0, 0, 1)], [1], [0, 0], None, [1]), "is forbidden"),
        (([[1, 2]], [(0, 1, 1)], [1], [0, 0]), "loses, yet is used"),
        (([[1, 2]], [(0, 1, 1)], [2], [0, 0]), r"\(0, 0\) gains"),
        (([[1, 2]], [(0, 1, 1)], [1], [0, 1]), "another column"),
        (([[1], [2]], [(1, 0, 1)], [1, 2], [0]), "another row"),
        (([[1]], [], [1], [0]), "more might be shipped"),
        (([[1]], [], [1], [0], [INF]), "may not stay out"),
        (([[1]], [], [1], [0], [5]), "price of row 0"),
        (([[9]], [(0, 0, 1)], [9], [0], [5]), "price of row 0"),
        (([[9]], [(0, 0, 1)], [5], [4], [5]), "price of column 0"),
        (([[1]], [], [5], [-4], [5]), "price of column 0"),
        (([[-5e-324, 0], [0, 0]], [(0, 1, 1), (1, 0, 1)], [2**40] * 2, [-(2**40)] * 2), "gains"),
        (([[2**60, 2**60 + 1]], [(0, 1, 1)], [2**60 + 1], [0, 0]), "gains"),
        (([[1.0, 2.0], [2.0, 1.0]], [(0, 1, 1), (1, 0, 1)], [2, 2], [0, 0]), "gains"),
        (
            (
                [[0.5, 0.0], [0, 0]],
                [(0, 1, 1), (1, 0, 1)],
                [2**80 + 1, 2**80],
                [-(2**80), -(2**80) - 1],
            ),
            "gains",
        ),
    ],
)
def test_a_false_claim(claim, message):
    with pytest.raises(VerificationError, match=message):
        check(*claim)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_gain_of_one_bit_is_found_at_any_size_of_prices(sign):
    """Entry (0, 1) is compared with prices that need from one float to more than two."""
    rng = np.random.default_rng(1)
    for bits in range(2, 130):
        scale, cost = 2 ** int(rng.integers(0, 90)), float(rng.integers(-9, 9))
        of_row = int(rng.integers(-(2**62), 2**62)) * 2**bits // 2**62
        for excess in (-1, 0, 1):
            of_rows = [of_row, excess - int(cost) * scale + of_row]
            of_cols = [-of_row, -of_rows[1] + 2 * excess]
            of_rows[1] = -of_cols[1]
            costs = sign * np.array([0, cost, INF, 0])
            claim = (
                Table(Given(costs), 2, 2, sign, None, None, None),
                *np.ones((2, 2), int),
                Shipment(np.arange(2), np.arange(2), np.ones(2, int)),
                Fraction(0),
                tuple(Given(np.array(side, object), scale) for side in (of_rows, of_cols)),
            )
            if excess > 0:
                with pytest.raises(VerificationError, match=r"\(0, 1\) gains"):
                    check_shipment(*claim)
            else:
                assert not np.any(check_shipment(*claim))


@pytest.mark.parametrize("costs", [[[1, 2], [2, 2]], [[0.1, 0.1], [0.1 + 2**-56, 0.1]]])
def test_kept_prices_prove_no_dearer_assignment(costs):
    best, pairs = assign(costs), np.array([[0, 1], [1, 0]])
    cost = costs[0][1] + costs[1][0]
    proof = pairs, *best._proof[1:]
    with pytest.raises(VerificationError, match="not proved best"):
        dataclasses.replace(best, cost=cost, value=cost, _pairs=pairs, _proof=proof).verify()
