"""``transport(..., normalize=True)``, and the sense in which prices are gradients."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from oracles import exact_array

from cutwater import InfeasibleError, InputError, Network, VerificationError, transport


def softmax(rng, count, dtype):
    scores = rng.normal(0, 8, count)
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    if dtype == "bfloat16":
        return (shares.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
    return shares.astype(dtype)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
@pytest.mark.parametrize("seed", range(8))
def test_a_softmax_is_read_as_exact_shares(dtype, seed):
    rng = np.random.default_rng(seed)
    costs, sides = rng.normal(size=(9, 7)), [softmax(rng, count, dtype) for count in (9, 7)]
    best = transport(costs, *sides, normalize=True)
    best.verify()
    shares = [exact_array(side) / exact_array(side).sum() for side in sides]
    assert best.cost == float(transport(exact_array(costs), *shares).cost)
    assert (
        best.flows.tolist() == transport(exact_array(costs), *shares).flows.astype(float).tolist()
    )


@pytest.mark.parametrize(
    ("costs", "supplies", "cost"),
    [
        ([[1], [4]], [2, 1], Fraction(2)),
        ([[1], [2]], [2**200, 2**201], Fraction(5, 3)),
        ([[1], [2]], [Decimal("0.1"), Decimal("0.2")], Fraction(5, 3)),
        ([[1.0], [2.0]], [1, 2], 5 / 3),
        ([[1], [2]], [5e-324, 1e-323], 5 / 3),
        ([[1], [2]], [1.5e308, 1.5e308], 1.5),
        ([[1], [2]], [1e-300, 1e300], 2.0),
    ],
)
def test_the_type_of_shares(costs, supplies, cost):
    best = transport(costs, supplies, 7, normalize=True)
    assert (best.cost, type(best.cost)) == (cost, type(cost))
    best.verify()


def test_verify_checks_the_shares():
    best, other = (transport([[1], [1]], [1.0, two], 1, normalize=True) for two in (2, 2 + 2**-51))
    vars(best)["_stated"] = other._stated
    with pytest.raises(VerificationError, match="not those that were given"):
        best.verify()


def test_shares_with_forbidden_routes():
    costs = [[1, np.inf], [np.inf, 1]]
    with pytest.raises(InfeasibleError):
        transport(costs, [1, 3], [5, 5], normalize=True)
    best = transport(costs, [1, 3], [5, 5], normalize=True, partial=True)
    assert best.unused.tolist() == [0, Fraction(1, 4)]
    best.verify()
    net = Network.from_edges([("a", "x", 1)], costs=[3])
    assert transport(net, 9, 5, normalize=True).cost == 3


@pytest.mark.parametrize(
    ("supplies", "message"), [([0, 0.0], "add up to 0"), ([1, np.inf], "must be finite")]
)
def test_masses_that_have_no_shares(supplies, message):
    with pytest.raises(InputError, match=message):
        transport([[1], [2]], supplies, 1, normalize=True)


@pytest.mark.parametrize("seed", range(10))
def test_prices_bound_the_cost_of_any_other_masses(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(-3, 4, (4, 5))
    sides, others = ([rng.multinomial(9, np.ones(n) / n) for n in (4, 5)] for _ in range(2))
    for normalize, total in ((False, 1), (True, 9)):
        best = transport(costs, *sides, normalize=normalize)
        assert total * best.cost == sum(map(np.dot, best.prices, sides))
        other = transport(costs, *others, normalize=normalize)
        assert total * other.cost >= sum(map(np.dot, best.prices, others))


@pytest.mark.parametrize("seed", range(5))
def test_prices_and_flows_are_gradients(seed):
    rng, step = np.random.default_rng(seed), Fraction(1, 10**12)
    costs, supplies, demands = (
        exact_array(rng.random((4, 3))),
        exact_array(rng.random(4)),
        exact_array(rng.random(3)),
    )
    best, nudge = transport(costs, supplies, demands, normalize=True), np.eye(4, dtype=int) * step
    prices, total = best.prices[0], supplies.sum()
    for row in range(4):
        slope = (
            transport(costs, supplies + nudge[row], demands, normalize=True).cost - best.cost
        ) / step
        assert slope == (prices[row] - prices @ supplies / total) / (total + step)
    moved = transport(costs + nudge[:, :3], supplies, demands, normalize=True)
    assert moved.cost - best.cost == step * best.flows.trace()
    demands *= total / demands.sum()
    best = transport(costs, supplies, demands)
    moved = transport(costs, supplies + nudge[1], demands + nudge[2, :3])
    assert moved.cost - best.cost == step * (best.prices[0][1] + best.prices[1][2])
