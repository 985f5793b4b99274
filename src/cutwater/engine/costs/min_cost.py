"""The cheapest flow for numbers of any kind, from kernels that have 64 bits.

Flows and prices are kept exactly, and no residual arc ever has a negative reduced cost. Each stage
routes the remaining excess in the finest unit that fits. The small imbalances that rounding leaves
are then passed along a forest of arcs that are neither empty nor full. That nearly always removes
all of them, so one stage is usually enough.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import exact_sum
from cutwater.engine.costs.pricing import NeedsIntegers, Pricing
from cutwater.engine.flow.arc_list import ArcList, forest_of, net_inflow
from cutwater.exact.amounts import Amounts, extremes_of, has_fractions
from cutwater.exact.combining import concatenate
from cutwater.exact.rounding import coarse_enough, round_down, times_unit, whole_units
from cutwater.exact.scaled import Scaled, scaled_alike
from cutwater.kernels.searches.along_forests import pass_up
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.results import Array

# Fractions that need more stages than this are taken to tie exactly. The solve then starts again
# over a common denominator.
_STAGES_FOR_FRACTIONS = 3
_NO_ARCS, _NO_AMOUNTS = np.empty(0, np.intp), np.empty(0, np.int64)


class MinCostSolution(NamedTuple):
    flows: Amounts
    prices: Amounts
    cost: Fraction
    endless: Array  # The infinite arcs that are still worth using, if the cost has no bound.


def solve_min_cost(
    arcs: ArcList,
    capacities: Amounts,
    costs: Amounts,
    supplies: Amounts,
    start: tuple[Amounts, Amounts] | None = None,
) -> MinCostSolution | None:
    """Find a cheapest flow that meets the supplies, or return None if there is none.

    The supplies must add up to 0. ``start`` is an optional pair of flows and prices to start from.
    Any pair is valid, and one that is nearly optimal saves work.
    """
    try:
        return _Routing(arcs, capacities, costs, supplies, start).solve()
    except NeedsIntegers:
        capacities, costs, supplies = (part.as_integers() for part in (capacities, costs, supplies))
        return _Routing(arcs, capacities, costs, supplies, None).solve()


def _sum_of_positives(numbers: Array) -> Any:
    """The exact sum of the positive numbers, as an integer or a fraction."""
    if numbers.dtype == np.int64 and extremes_of(numbers)[1] * len(numbers) < 2**63:
        return sum_of_positives(numbers)
    return exact_sum(np.maximum(numbers, 0))


class _Routing:
    """The exact flow and prices so far, and the excess that is still to be routed."""

    def __init__(
        self,
        arcs: ArcList,
        capacities: Amounts,
        costs: Amounts,
        supplies: Amounts,
        start: tuple[Amounts, Amounts] | None,
    ) -> None:
        self.arcs, self.infinite, nodes = arcs, capacities.infinite, len(arcs.role)
        self.may_gain = start is not None or costs.extremes[0] < 0
        # The flows are stored sparsely: the indices of the arcs in use, and the amount on each.
        self.used, self.amounts = _NO_ARCS, _NO_AMOUNTS
        if start is None:
            self.capacities, self.supplies = scaled_alike(capacities, supplies)
            self.pricing = Pricing(Scaled.of(costs))
            self.excess = self.supplies.exact()
            return
        self.used = used = np.flatnonzero(start[0].values > 0)
        self.capacities, both = scaled_alike(capacities, concatenate(supplies, start[0][used]))
        self.supplies, flows = both._replace(values=both.values[:nodes]), both.exact()[nodes:]
        self.amounts = np.where(
            capacities[used].is_infinite(), flows, np.minimum(flows, self.capacities.exact(used))
        )
        if both.upper_sum() >= 2**60:
            self.amounts = self.amounts.astype(object)
        inflow = net_inflow(nodes, arcs.tails[used], arcs.heads[used], self.amounts)
        self.excess = self.supplies.exact() + inflow
        scaled_costs, prices = scaled_alike(costs, start[1])
        self.pricing = Pricing(scaled_costs, prices.exact())

    def solve(self) -> MinCostSolution | None:
        stages, endless = 0, _NO_ARCS
        while not stages or (len(self.excess) and self.excess.any() and not len(endless)):
            if stages == _STAGES_FOR_FRACTIONS and has_fractions(self.excess):
                raise NeedsIntegers
            if (found := self._stage(is_first=not stages)) is None:
                return None
            stages, endless = stages + 1, found
        flows = np.zeros(len(self.arcs.tails), self.amounts.dtype)
        flows[self.used] = self.amounts
        costs, prices, scale = self.pricing.costs, self.pricing.prices, self.capacities.scale
        cost = costs.dot(self.used, self.amounts)
        if scale * costs.scale > 1:
            cost /= scale * costs.scale
        prices = prices - prices.item(prices.argmin()) if len(prices) else prices
        return MinCostSolution(Amounts(flows, scale), Amounts(prices, costs.scale), cost, endless)

    def _stage(self, is_first: bool) -> Array | None:
        """Round the remaining excess to one unit, and route it.

        Returns None if some excess can reach no deficit. Otherwise returns the infinite arcs on
        which more flow would lower the cost.
        """
        count, used, left = len(self.arcs.tails), self.used, self.excess
        # Some cheapest flow has no more than this on any arc.
        plenty = _sum_of_positives(left)
        if is_first and self.may_gain:
            plenty += self.capacities.upper_sum() + exact_sum(self.amounts)
        numbers = next(filter(has_fractions, (self.capacities.values, self.amounts)), left)
        shift = coarse_enough(2 * plenty * (count + len(used) + 2), numbers)
        whole = whole_units(plenty, shift)
        ceiling = 1 << whole.bit_length()
        rooms, inexact = self.capacities.units(shift, ceiling)
        returns = _NO_AMOUNTS
        if len(used):
            returns = round_down(self.amounts, shift, ceiling)[0]
            rooms[used] = round_down(self.capacities.exact(used) - self.amounts, shift, ceiling)[0]
        if self.infinite is not None:
            rooms[self.infinite != 0] = ceiling
        excess, off = Scaled(left, (-plenty, plenty), 1).units(shift, ceiling)
        moved, unrouted = self.pricing.route(self.arcs, rooms, used, returns, excess)
        is_finest = not shift and not has_fractions(numbers)
        is_exact = is_first and (is_finest if len(used) else not inexact and not off)
        if unrouted > (0 if is_exact or is_finest else count + len(used) + len(excess)):
            return None
        if is_exact:
            if len(used):
                moved[used] += returns
            self.used = moved.astype(bool).nonzero()[0]
            self.amounts, self.excess = times_unit(moved[self.used], shift), _NO_AMOUNTS
        if is_exact and self.infinite is None:
            return _NO_ARCS
        return self._settle(moved, rooms, shift, is_exact)

    def _settle(self, moved: Array, rooms: Array, shift: int, is_exact: bool) -> Array:
        """Make the flows exact. Returns the infinite arcs that are worth more flow."""
        tails, heads, role = self.arcs
        doubtful = moved != 0
        doubtful[self.used] = True
        arcs: Array = np.flatnonzero(doubtful | (rooms == 0))
        signs = self.pricing.signs(tails, heads, arcs)
        is_infinite = (
            np.zeros(len(arcs), bool) if self.infinite is None else self.infinite[arcs] != 0
        )
        if is_exact or (is_infinite & (signs < 0)).any():
            return np.extract(is_infinite & (signs < 0), arcs)
        flows = times_unit(moved[arcs].astype(object), shift)
        flows[np.searchsorted(arcs, self.used)] += self.amounts
        limits = self.capacities.exact(arcs).astype(object)
        flows[signs < 0], flows[signs > 0] = limits[signs < 0], 0
        tails, heads = tails[arcs], heads[arcs]
        excess = self.supplies.exact().astype(object) + net_inflow(len(role), tails, heads, flows)
        free = np.flatnonzero((signs == 0) & (flows > 0) & (is_infinite | (flows < limits)))
        limits[is_infinite] = None
        pass_up(*forest_of(len(role), tails, heads, free), tails, heads, limits, flows, excess)
        self.used, self.amounts, self.excess = arcs[flows != 0], flows[flows != 0], excess
        return arcs[:0]
