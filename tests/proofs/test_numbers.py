"""The checkers' arithmetic, against plain fractions."""

import random
from fractions import Fraction

import numpy as np
import pytest

from cutwater.arithmetic.numbers import Claimed, Given, exact_sum
from cutwater.exact import claims
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import upper_sum

FLOATS = [0.0, 5e-324, 2**-70, 1e-300, 0.1, 0.75, 1.0, 1 + 2**-52, 3.0, 2.0**70, 1.7e308]
GIVEN = {
    "floats": lambda rng: (
        np.array([rng.choice([1, -1]) * rng.choice(FLOATS) for _ in range(8)]),
        1,
    ),
    "integers": lambda rng: (
        np.array([rng.choice([-2, 0, 1, 3, 2**63 - 1]) for _ in range(8)]),
        rng.choice([1, 4, 10]),
    ),
    "fractions": lambda rng: (
        np.array([Fraction(rng.randint(-9, 9), rng.randint(1, 9)) for _ in range(8)]),
        1,
    ),
}


def claim_near(rng, targets):
    """Numbers at or just beside the targets, in whole and fine parts."""
    denominator = rng.choice([1, 10, 2**40, 2**1100])
    unit = rng.choice([1, 3, max(denominator >> 20, 1)])
    whole, at, fine, numbers = [], [], [], []
    for place, target in enumerate(targets):
        numerator = target * denominator // 1 + rng.choice([0, 0, 1, -1, unit, -3 * unit])
        numerator = numerator if abs(numerator // unit) < 2**63 - 9 else 0
        borrowed = rng.choice([0, 0, 0, 1, 2])
        whole.append(numerator // unit - borrowed)
        parts = [numerator % unit, *rng.choice([[unit - 1, 1] * borrowed, [unit * borrowed]])]
        at += [place for part in parts if part]
        fine += filter(None, parts)
        numbers.append(Fraction(numerator, denominator))
    return Claimed(
        np.array(whole), denominator, unit, np.array(at, int), np.array(fine, object)
    ), numbers


@pytest.mark.parametrize("kind", GIVEN)
def test_comparisons_and_sums_are_exact(kind):
    rng = random.Random(kind)
    for _ in range(400):
        given = Given(*GIVEN[kind](rng))
        targets = [Fraction(value) / given.denominator for value in given.values.tolist()]
        claimed, numbers = claim_near(rng, targets)
        assert claimed.compare(given).tolist() == [
            (a > b) - (a < b) for a, b in zip(numbers, targets, strict=True)
        ]
        assert claimed.compare().tolist() == [(a > 0) - (a < 0) for a in numbers]
        assert (given.total(), claimed.total()) == (sum(targets), sum(numbers))
        halves = claimed.totals_by(np.arange(8) % 2, 2)
        assert [halves.number(0), halves.number(1)] == [sum(numbers[::2]), sum(numbers[1::2])]


@pytest.mark.parametrize("shift", [-1070, -950, -40, 0, 900])
@pytest.mark.parametrize("bits", [0, 20, 32, 33, 70])
def test_fine_parts_decide_near_a_float(shift, bits):
    """A unit is ``2**shift``, and each number is a float, or beside one by a single bit."""
    rng, denominator = random.Random(bits), 1 << max(bits - shift, 0)
    unit = denominator << shift if shift > 0 else denominator >> -shift
    for _ in range(60):
        sizes = [rng.choice([-40, -33, -32, -31, -3, 0, 30, 58]) for _ in range(8)]
        floats = np.ldexp(
            [rng.choice([-1, 0, 1, 0.75, -1 / 3]) for _ in sizes], np.add(sizes, shift)
        )
        nudges = [0, 0, 1, -1, unit >> 32, -(unit >> 33)]
        exact = [Fraction(x) * denominator // 1 + rng.choice(nudges) for x in floats.tolist()]
        whole, fine = zip(*(divmod(numerator, unit) for numerator in exact), strict=True)
        claimed = Claimed(np.array(whole), denominator, unit, np.arange(8), np.array(fine, object))
        ratios = [Fraction(numerator, denominator) for numerator in exact]
        signs = [(a > b) - (a < b) for a, b in zip(ratios, floats.tolist(), strict=True)]
        assert claimed.compare(Given(floats)).tolist() == signs
        assert (-claimed).compare(Given(-floats)).tolist() == [-sign for sign in signs]
        assert (claimed + claimed + -claimed).compare(Given(floats)).tolist() == signs
        assert not (claimed + -claimed).compare().any()
        assert claims.numbers(claimed, float).tolist() == list(map(float, ratios))


@pytest.mark.parametrize("count", [1, 3, 40])
def test_totals_by_key_do_not_overflow(count):
    totals = Claimed(np.full(40, 2**59)).totals_by(np.arange(40) % count, count)
    expected = [len(range(key, 40, count)) << 60 for key in range(count)]
    assert (totals + totals).whole.tolist() == expected
    assert (totals.whole.dtype == object) == (count < 40)


def test_a_long_sum_of_floats_is_exact():
    assert exact_sum(np.full(200_000, 1 - 2**-53)) == 200_000 * (1 - Fraction(1, 2**53))


def test_compiled_sums_agree_with_fractions():
    rng = np.random.default_rng(3)
    for _ in range(300):
        low, high = np.sort(rng.choice([-1100, -1070, -60, 0, 40, 1023], 2))
        values = np.ldexp(rng.uniform(-1, 1, 9), rng.integers(low, high + 1, 9))[: rng.integers(10)]
        exact = list(map(Fraction, values.tolist()))
        assert Amounts(values, 1, float).total() == sum(exact)
        assert Amounts(values).extremes == (min([0, *exact]), max([0, *exact]))
        for cap in (None, Fraction(2) ** int(rng.integers(-1200, 1100)) / 3):
            least = sum(min(abs(size), cap or abs(size)) for size in exact)
            assert (
                least
                <= upper_sum(values, cap)
                <= least * Fraction(1001, 1000) + Fraction(2) ** -1100
            )
