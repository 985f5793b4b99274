"""Exact prices for costs of any kind, from kernels that have 64 bits.

The kernels get rounded reduced costs. Prices are then made exact along a forest of the arcs that
came out tight. Where costs nearly tie, that can leave a residual arc with a negative reduced
cost. The few arcs that are nearly tight are then solved again in a finer unit.
"""

from __future__ import annotations

import numpy as np

from cutwater.engine.costs.policy import solve_costs
from cutwater.engine.costs.state import COST_BITS, CostProblem, CostState, network_simplex
from cutwater.engine.flow.arc_list import ArcList, forest_of
from cutwater.exact.amounts import Amounts, extremes_of, has_fractions
from cutwater.exact.rounding import round_down, times_unit
from cutwater.exact.scaled import Scaled
from cutwater.kernels.searches.along_forests import tighten
from cutwater.kernels.searches.arcs import add_price_gaps
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.results import Array

_ROUGH_BITS = 60  # Three numbers of this many bits add up within 64.
_NO_CEILING = 1 << 62
_ERROR = 3  # The most units by which a sum of three rounded numbers can be wrong.
_NO_PRICES = np.empty(0, np.int64)


class NeedsIntegers(Exception):
    """Fractions tie so closely that only a common denominator can tell them apart."""


class Pricing:
    """The exact costs of the arcs, and an exact price for each node.

    ``prices`` is empty at first if none are given, which means that all prices are 0. If no
    cost or price is a fraction, ``is_whole`` is true, and the prices stay whole.
    """

    def __init__(self, costs: Scaled, prices: Array = _NO_PRICES) -> None:
        self.costs, self.prices = costs, prices
        self.is_whole = not (has_fractions(costs.values) or has_fractions(prices))

    def route(
        self, arcs: ArcList, rooms: Array, used: Array, returns: Array, excess: Array
    ) -> tuple[Array, int]:
        """Move the excess at the least cost, and update the prices.

        Each arc's flow may rise by its entry in ``rooms``. The flow on each of the ``used`` arcs
        may fall by its entry in ``returns``. Returns the change to each arc's flow, and the amount
        that can reach no deficit.
        """
        tails, heads, _ = arcs
        rough, unit, is_exact = self._rough_reduced_costs(tails, heads)
        least_cost, most_cost = extremes_of(rough)
        dearest = max(-least_cost, most_cost)
        if (spare := (dearest * len(excess)).bit_length() - COST_BITS) > 0:
            rough += (rough >> 63) & (1 << spare) - 1  # So that the shift rounds towards zero.
            rough, dearest, unit, is_exact = rough >> spare, dearest >> spare, unit + spare, False
        columns = [tails, heads, rough, rooms]
        if len(used):
            columns = [*map(np.append, columns, (heads[used], tails[used], -rough[used], returns))]
        state = solve_costs(CostProblem._make([*columns, excess, dearest]))
        moved = state.flows[: len(tails)]
        if len(used):
            moved[used] -= state.flows[len(tails) :]
        prices = times_unit(state.prices, unit)
        if len(self.prices):
            prices = prices + Scaled.of(Amounts(self.prices)).exact()
        self.prices = prices
        if not is_exact:
            tight = np.flatnonzero(state.reduced_costs()[: len(tails)] == 0)
            tight = self._tighten(tails, heads, tight)
            least = np.zeros_like(moved)
            least[used] = -returns
            while self._polish(tails, heads, moved, least, rooms, tight):
                tight = tight[:0]
        stranded = state.stranded()
        return moved, stranded and min(stranded, sum_of_positives(-state.excess))

    def signs(self, tails: Array, heads: Array, arcs: Array) -> Array:
        """The signs of the exact reduced costs of these arcs."""
        signs: Array = np.sign(self._reduced_costs(tails, heads, arcs)).astype(np.int8)
        return signs

    def _reduced_costs(self, tails: Array, heads: Array, arcs: Array) -> Array:
        reduced: Array = self.costs.exact(arcs) + (
            self.prices[tails[arcs]] - self.prices[heads[arcs]]
        )
        return reduced

    def _rough_reduced_costs(self, tails: Array, heads: Array) -> tuple[Array, int, bool]:
        """The reduced costs in units of ``2**shift``, that shift, and whether they are exact."""
        shift = self.costs.bit_length()
        if has_prices := len(self.prices) and self.prices.any():
            shift = max(shift, Scaled.of(Amounts(self.prices)).bit_length())
        shift -= _ROUGH_BITS
        shift = max(shift, 0) if self.is_whole else shift
        rough, inexact = self.costs.units(shift, _NO_CEILING)
        if has_prices:
            prices, off = round_down(self.prices, shift, _NO_CEILING)
            add_price_gaps(tails, heads, prices, rough)
            inexact += off
        return rough, shift, not inexact

    def _tighten(self, tails: Array, heads: Array, tight: Array) -> Array:
        """Set the prices so that a spanning forest of the ``tight`` arcs has reduced costs of 0.

        Returns the arcs of that forest.
        """
        nodes, via = forest_of(len(self.prices), tails, heads, tight)
        self.prices = self.prices.astype(object)
        tighten(nodes, via, tails, heads, self.costs.exact(via).astype(object), self.prices)
        return via

    def _polish(
        self, tails: Array, heads: Array, moved: Array, least: Array, most: Array, tight: Array
    ) -> bool:
        """Cancel negative cycles among the nearly tight arcs. Returns False if there were none."""
        rough, unit, _ = self._rough_reduced_costs(tails, heads)

        def residual_arcs(below: int) -> tuple[Array, Array, Array]:
            may_rise, may_fall = (
                (rough < below + _ERROR) & (moved < most),
                (rough > -below - _ERROR) & (moved > least),
            )
            if not below:
                may_rise[tight] = may_fall[tight] = False
            ahead, back = np.flatnonzero(may_rise), np.flatnonzero(may_fall)
            rises, falls = (self._reduced_costs(tails, heads, arcs) for arcs in (ahead, back))
            return ahead, back, np.concatenate((rises, -falls))

        worst, nodes = -extremes_of(residual_arcs(0)[2])[0], len(self.prices)
        if not worst:
            return False
        if not self.is_whole:
            raise NeedsIntegers
        # No price moves by more than half of this window, so arcs with a greater reduced cost can
        # be left out.
        window = 4 * nodes * worst
        ahead, back, costs = residual_arcs(min((window >> unit) + 1, _NO_CEILING))
        shift = max((window * nodes).bit_length() - COST_BITS, 0)
        # Each node gets an arc of cost 0 to one extra node, which keeps the prices as close
        # together as possible.
        every, nothing = np.arange(nodes, dtype=np.int32), np.zeros(nodes + 1, np.int64)
        costs = round_down(costs, shift, window >> shift)[0]
        task = CostProblem(
            np.concatenate((tails[ahead], heads[back], every)),
            np.concatenate((heads[ahead], tails[back], 0 * every + nodes)),
            np.append(costs, nothing[1:]),
            np.concatenate(((most - moved)[ahead], (moved - least)[back], nothing[1:] + 1)),
            nothing,
            int(abs(costs).max()),
        )
        state = solve_costs(task)
        if 2 * int(np.ptp(state.prices)) > window >> shift:
            # Only the simplex method, started from nothing, is sure to stay within the window.
            network_simplex(state := CostState(task))
        moved[ahead] += state.flows[: len(ahead)]
        moved[back] -= state.flows[len(ahead) : len(costs)]
        self.prices += times_unit(state.prices[:-1].astype(object), shift)
        return True
