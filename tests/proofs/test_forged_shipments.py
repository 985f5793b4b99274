"""Each clause of the checker for tables must refuse a claim that breaks only that clause."""

import math
from fractions import Fraction

import numpy as np
import pytest

from cutwater import VerificationError
from cutwater.proofs.numbers import Given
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
    ],
)
def test_a_false_claim(claim, message):
    with pytest.raises(VerificationError, match=message):
        check(*claim)
