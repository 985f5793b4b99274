"""A rounded problem on a grid of prices, which goes straight into a lattice."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.engine.flow.links import Links
from cutwater.engine.flow.network_state import ResidualState, lattice_state
from cutwater.engine.flow.policy import maximise
from cutwater.engine.rounding.forcing import Forcing, forced_by_costs, forced_cells
from cutwater.engine.rounding.grid_numbers import GridNumbers
from cutwater.engine.rounding.grid_unit import GridUnit, choose_unit, kind_of_gains, most_rests
from cutwater.engine.rounding.rounded_problem import Leftovers, RoundedProblem
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import largest_size, round_down, split
from cutwater.kernels.support.buffers import zero_int64s
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.results import Array


@dataclass(eq=False)
class RoundedGrid(RoundedProblem):
    """A grid, solved in whole units. Link ``k`` at cell ``c`` is the arc ``k * cells + c``."""

    numbers: GridNumbers
    unit: GridUnit
    state: ResidualState
    role: Array
    inexact: int
    ceiling: int  # The cap on the units of a link.
    # An upper bound on the flow, or None if no link was capped. It must stay below the ceiling, so
    # that no capped link is cut.
    supply: int | None
    forcing: Forcing | None  # Needed only if some link is infinite.

    def __post_init__(self) -> None:
        self.shift, self.method = self.unit.shift, "auto"

    @property
    def grid(self) -> Links:
        return self.numbers.grid

    @property
    def lattice(self) -> Lattice:
        assert isinstance(self.state.graph, Lattice)
        return self.state.graph

    def merge_threshold(self) -> int:
        return _merge_threshold(self.grid, self.inexact)

    def finest_bit(self) -> int:
        return self.shift if self.numbers.cost_in.base.values.dtype.kind == "f" else 0

    def costs_at(self, cells: Array | slice) -> tuple[Amounts, Amounts, Array]:
        """The costs in and out of these flat cells, and which are forced, as in ``Forcing``."""
        inside, outside = self.numbers.cost_in[cells], self.numbers.cost_out[cells]
        if self.forcing is None:
            return inside, outside, forced_by_costs(inside, outside)
        return inside, outside, self.forcing.forced[cells]

    def link_units(self, prices: Amounts) -> Array:
        """These prices of links in whole units."""
        return _link_units(prices, self.shift, self.ceiling)[0]

    def link_rests(self, index: int, cells: Array, is_forward: bool) -> Array:
        """What rounding took from the prices of one link at these cells."""
        prices = self.grid.prices_at(index, cells, is_forward).values
        return split(prices, self.shift, self.ceiling)[1]

    def leftovers(self, undecided: Array, nodes: Array) -> tuple[list[Leftovers], list[Leftovers]]:
        grid, count = self.grid, len(self.grid.links)
        table = grid.residuals(self.lattice).reshape(grid.cells, -1)
        of_gains = self.unit.rests_of_gains(*self.costs_at(nodes))
        residuals, rests = [], [self.at_terminals(nodes, rest) for rest in of_gains]
        for index, step in enumerate(grid.steps()):
            before = grid.starts(index, nodes - step)
            ones = np.concatenate((grid.starts(index, nodes), before[~undecided[before]]))
            others, arcs = ones + step, index * grid.cells + ones
            for tails, heads, arc, origins in (
                (ones, others, count + index, arcs),
                (others, ones, count - 1 - index, ~arcs),
            ):
                room = table[tails, arc].astype(np.int64)
                tight = np.flatnonzero(room <= self.inexact)  # Wider arcs can never fill.
                rest = self.link_rests(index, ones[tight], is_forward=tails is ones)
                residuals.append(Leftovers(tails, heads, room, origins))
                rests.append(Leftovers(tails[tight], heads[tight], rest, origins[tight]))
        return residuals, rests


def solve_grid(numbers: GridNumbers) -> RoundedGrid:
    """Round a grid's prices to one unit, and solve it."""
    grid = numbers.grid
    forcing = forced_cells(*numbers.costs, grid)
    unit, balance, is_exact = _rounded_gains(numbers, forcing.forced)
    # A link that costs more than all the gains together is never cut. Its cap is higher still, so
    # that the link keeps enough room to merge its ends.
    supply = sum_of_positives(balance) + 2 * grid.cells
    ceiling = 1 << (supply + _merge_threshold(grid, most_rests(grid))).bit_length()
    dearest = max((largest_size(prices.extremes) for prices in grid.prices()), default=0)
    widest = math.floor(dearest / Fraction(2) ** unit.shift)
    cuts_links_down = widest >= ceiling or not unit.can_cap

    def units_of(prices: Amounts) -> Array:
        nonlocal is_exact
        units, inexact = _link_units(prices, unit.shift, ceiling)
        is_exact &= not inexact
        return units

    state = lattice_state(grid.lattice(ceiling if cuts_links_down else widest, units_of), balance)
    maximise(state)
    return RoundedGrid(
        numbers,
        unit,
        state,
        role=np.zeros(grid.cells, np.uint8),
        inexact=0 if is_exact else most_rests(grid),
        ceiling=ceiling,
        supply=supply if cuts_links_down else None,
        forcing=None if unit.can_cap else forcing,
    )


def _merge_threshold(grid: Links, inexact: int) -> int:
    # ``grid_lifting`` explains the two units for each cell.
    return inexact + 2 * grid.cells


def _rounded_gains(numbers: GridNumbers, forced: Array) -> tuple[GridUnit, Array, bool]:
    """Choose the unit and round the gains to it.

    Returns the unit, the rounded gains padded with a lattice's margins, and whether they are exact.
    """
    grid, (cost_in, cost_out) = numbers.grid, numbers.costs
    margin, kind = max(grid.steps(), default=1), kind_of_gains(cost_in, cost_out)
    balance = np.asarray(zero_int64s(grid.cells + 2 * margin))
    units = balance[margin:-margin]
    gains = np.empty(len(units), kind) if kind.hasobject else units.view(kind)
    np.subtract(cost_out.values, cost_in.values, gains.reshape(grid.shape), dtype=kind)
    unit = choose_unit(gains, forced, grid)
    is_exact = unit.round_gains(gains, forced, cost_in.values, cost_out.values, units)[1]
    return unit, balance, is_exact


def _link_units(prices: Amounts, shift: int, ceiling: int) -> tuple[Array, int]:
    """Round link prices to whole units, and count those that lost something.

    Integers that need no rounding or capping are returned without a copy.
    """
    units, inexact = prices.values, 0
    if units.dtype.kind != "i" or shift:
        flat, inexact = round_down(units.ravel(), shift, ceiling)
        units = flat.reshape(units.shape)
    elif ceiling <= np.iinfo(units.dtype).max:
        units = units.clip(-ceiling, ceiling)
    if prices.infinite is not None:
        units = np.where(prices.infinite, ceiling, units.astype(np.int64))
    return units, inexact
