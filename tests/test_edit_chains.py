"""Chains of edits that mix every kind of number near the limits of each storage, by brute force."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from oracles import all_minimum_cuts, exact

from cutwater import Network, UnboundedError, VerificationError, grid_cut, min_cut
from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.proofs.grid import GridProblem, PricedLink, Prices, check_grid_cut

pytestmark = pytest.mark.usefixtures("full_policy")

B53, B54 = 2**53, 2**54


def numbers_for(rng):
    """A maker of numbers. Each chain keeps to a few sizes and kinds, so that many cuts tie."""
    sizes = rng.sample([2**15, 2**31, 2**53, 2**53, 2**54, 2**61, 2**63], rng.choice([1, 1, 2]))
    sizes += [0] * rng.choice([1, 3])
    kinds = [
        int,
        *rng.choices([int, float, float, "floats", Fraction, "infinite"], k=rng.randint(1, 3)),
    ]

    def number():
        whole, kind = max(rng.choice(sizes) + rng.randint(-3, 3), 0), rng.choice(kinds)
        if kind == "infinite":
            return math.inf if rng.random() < 0.5 else whole
        if kind == "floats":
            return whole + rng.choice([0.1, 0.5, 1e-20])
        return whole + Fraction(rng.randint(0, 2), 3) if kind is Fraction else kind(whole)

    return number


def assert_value(found, least):
    assert found == (float(least) if isinstance(found, float) else least)


def best_masks(cost_in, cost_out, links):
    """Of a row of cells, where ``links[i]`` joins cell i to the next."""
    costs = {}
    for mask in itertools.product((False, True), repeat=len(cost_in)):
        paid = [(cost_in if chosen else cost_out)[cell] for cell, chosen in enumerate(mask)]
        paid += [link for link, a, b in zip(links, mask, mask[1:], strict=False) if a != b]
        if math.inf not in paid:
            costs[mask] = sum(map(exact, paid))
    least = min(costs.values(), default=math.inf)
    return least, [mask for mask in costs if costs[mask] == least]


@pytest.mark.parametrize("seed", range(8))
def test_chains_of_edits_on_grids(seed):
    rng = random.Random(seed)
    for _ in range(80):
        number, side = numbers_for(rng), rng.choice(["smallest", "largest"])
        cells, spare = rng.choice([2, 2, 3, 5]), rng.choice([0, 40])

        def padded(row):
            """Beside many spare cells, an edit counts as a small stroke."""
            return [*row, *[0] * spare]  # noqa: B023

        costs = [[rng.choice([1, 1, -1]) * number() for _ in range(cells)] for _ in "io"]
        costs = [[abs(cost) if cost == -math.inf else cost for cost in row] for row in costs]
        links = [number() for _ in range(cells - 1)]
        if best_masks(*costs, links)[0] == math.inf:
            continue
        family = [(grid_cut(*map(padded, costs), {1: padded(links)}, side), costs)]
        for _ in range(6):
            cut, costs = rng.choice([family[-1], family[-1], rng.choice(family)])
            costs, changes = [list(row) for row in costs], {}
            where = rng.sample(range(cells), rng.choice([1, 1, 2]))
            for place in rng.choice([[0], [1], [0, 1]]):
                new = changes[("cost_in", "cost_out")[place]] = [number() for _ in where]
                for cell, cost in zip(where, new, strict=True):
                    costs[place][cell] = cost
            least, masks = best_masks(*costs, links)
            if least == math.inf:
                with pytest.raises(UnboundedError):
                    cut.update((where,), **changes)
                continue
            after = cut.update((where,), **changes)
            wanted = (np.all if side == "smallest" else np.any)(masks, axis=0)
            assert after.mask[:cells].tolist() == wanted.tolist()
            assert_value(after.value, least)
            family.append((after, costs))
        for cut, _ in family:
            cut.verify()


@pytest.mark.parametrize("seed", range(8))
def test_chains_of_edits_on_networks(seed):
    rng = random.Random(seed)
    for _ in range(40):
        number, side = numbers_for(rng), rng.choice(["smallest", "largest"])
        tails, heads = (rng.choices(range(5), k=10) for _ in "th")
        capacities = [min(number(), 2**70) for _ in tails]
        family = [(min_cut(Network(tails, heads, capacities, 5), 0, 1, side), capacities)]
        for _ in range(6):
            cut, capacities = rng.choice([family[-1], family[-1], rng.choice(family)])
            changes = {arc: number() for arc in rng.sample(range(10), rng.choice([1, 1, 1, 3]))}
            capacities = [changes.get(arc, old) for arc, old in enumerate(capacities)]
            least, sides = all_minimum_cuts(
                5, [*zip(tails, heads, capacities, strict=True)], {0}, {1}
            )
            if least == math.inf:
                with pytest.raises(UnboundedError):
                    cut.update([*changes], [*changes.values()])
                continue
            after = cut.update([*changes], [*changes.values()])
            assert_value(after.value, least)
            if rng.random() < 0.7:
                wanted = (min if side == "smallest" else max)(sides, key=len)
                assert set(np.flatnonzero(after.source_side).tolist()) == wanted
            family.append((after, capacities))
        for cut, _ in family:
            cut.verify()


def test_a_table_that_floats_could_hold_again_stays_as_the_others_are():
    cut = grid_cut([B54 + 2, 2.0], [1, 0], B54 + 3).update(1, cost_out=2).update(0, cost_in=0)
    assert (cut.value, cut.mask.tolist(), cut.verify()) == (2.0, [True, True], None)
    cut = grid_cut([3, 1.0], [0, 2.0], B53 + 2).update(1, cost_in=B53 + 3)
    cut = cut.update(0, cost_out=math.inf)
    assert (cut.mask.tolist(), cut.verify()) == ([True, True], None)
    assert grid_cut([1, B54], [2.0, 0], 3).update(1, cost_out=3).verify() is None


@pytest.mark.parametrize("cost_out", [Given(np.array([0, 2.0])), Given(np.array([0, 6]), 3)])
def test_the_checker_takes_tables_that_are_stored_in_different_ways(cost_out):
    """The second cell gains 1 by being in, but as floats its costs would seem to tie."""
    finite = np.zeros((), bool)
    link = Prices(Given(np.array([B53 + 2])), finite)
    problem = GridProblem(
        Prices(Given(np.array([3, B53 + 3])), finite),
        Prices(cost_out, np.array([True, False])),
        [PricedLink((1,), link, link)],
    )
    ranks = np.zeros((), int)
    check_grid_cut(problem, np.array([True, True]), [Claimed(np.array([B53 + 1, 0]))], ranks)
    with pytest.raises(VerificationError, match="may do better"):
        check_grid_cut(problem, np.array([True, False]), [Claimed(np.array([B53 + 2, 0]))], ranks)
