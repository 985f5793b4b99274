"""A binary cut of a whole grid, which is solved and checked without a list of arcs."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.choices import Side
from cutwater.engine.edits.grid_editor import edited_grid
from cutwater.engine.edits.history import Version
from cutwater.engine.rounding.forcing import NO_RANKS
from cutwater.engine.rounding.grid_lifting import lift_grid
from cutwater.engine.rounding.grid_numbers import GridNumbers
from cutwater.engine.rounding.grid_unit import MOST_GAINS
from cutwater.engine.rounding.refinement import Refinement
from cutwater.engine.rounding.rounded_grid import RoundedGrid, solve_grid
from cutwater.exact.amounts import Amounts, Number
from cutwater.exact.claims import given
from cutwater.geometry import windows
from cutwater.model.links import Groups, Pairs
from cutwater.proofs.grid import GridProblem, PricedLink, Prices, check_grid_cut, cost_of
from cutwater.results import Array, Result, lazy


@dataclass(frozen=True, eq=False)
class OnLattice(Result):
    _version: Version[RoundedGrid]

    @classmethod
    def of(cls, numbers: GridNumbers) -> OnLattice:
        return cls(Version.of(Refinement(solve_grid(numbers)), MOST_GAINS))

    @property
    def numbers(self) -> GridNumbers:
        return self._version.solved.first.numbers

    @property
    def links(self) -> Groups:
        shape, links, _ = self.numbers.grid
        return {offset: Pairs(*windows(shape, offset), one, other) for offset, one, other in links}

    def with_costs(self, numbers: GridNumbers, cells: Array | None) -> OnLattice:
        """Solve again with costs that differ only at the flat ``cells``, or anywhere if None."""
        version = edited_grid(self._version, numbers, cells)
        return self.of(numbers) if version is None else OnLattice(version)

    def side(self, side: Side) -> Array:
        """True for each flat cell that is in."""
        return self._version.read(
            lambda solved: solved.source_side() if side == "smallest" else ~solved.sink_side()
        )

    def cost_of(self, marks: Array) -> Fraction:
        return cost_of(self._statement(), marks.reshape(self.numbers.grid.shape))

    def number(self, exact: Fraction) -> Number:
        return self.numbers.cost_in.base.number(exact)

    def check(self, marks: Array) -> None:
        check_grid_cut(self._statement(), marks.reshape(self.numbers.grid.shape), *self._proof)

    def _statement(self) -> GridProblem:
        (cost_in, cost_out), grid = self.numbers.costs, self.numbers.grid
        links = [PricedLink(link.offset, *map(_prices, link[1:])) for link in grid.links]
        return GridProblem(_prices(cost_in), _prices(cost_out), links)

    @lazy
    def _proof(self) -> tuple[list[Claimed], Array]:
        flows = self._version.read(lambda solved: lift_grid(solved.first, *solved.corrections()))
        forcing = self._version.solved.first.forcing
        return flows, NO_RANKS if forcing is None else forcing.ranks


def _prices(amounts: Amounts) -> Prices:
    infinite = np.zeros((), bool) if amounts.infinite is None else amounts.is_infinite()
    return Prices(given(amounts), infinite)
