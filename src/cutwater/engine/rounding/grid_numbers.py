"""The exact prices of a grid: two costs for each cell, and the links."""

from __future__ import annotations

from dataclasses import dataclass

from cutwater.engine.flow.links import Link, Links
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import is_same_sort
from cutwater.exact.patched import Patched


@dataclass(frozen=True, eq=False)
class GridNumbers:
    """A grid's costs and its links.

    All the tables have one denominator and one storage: floats, machine integers or Python numbers.
    The solver subtracts one table from another, and relies on this to do so exactly.
    """

    cost_in: Patched
    cost_out: Patched
    grid: Links

    def __post_init__(self) -> None:
        tables = self.cost_out.base, *self.grid.prices()
        assert all(is_same_sort(self.cost_in.base, table) for table in tables)

    @classmethod
    def of(cls, cost_in: Amounts, cost_out: Amounts, grid: Links) -> GridNumbers:
        """Wrap two tables of costs, which must broadcast to the grid's shape."""
        return cls(Patched(cost_in, grid.shape), Patched(cost_out, grid.shape), grid)

    @property
    def costs(self) -> tuple[Amounts, Amounts]:
        """The whole tables of costs in and out."""
        return self.cost_in.whole, self.cost_out.whole

    def tables(self) -> list[Amounts]:
        """The two costs, and then each link's prices forward and backward."""
        return [*self.costs, *self.grid.prices()]

    def with_tables(self, tables: list[Amounts]) -> GridNumbers:
        """The same grid with other numbers, which are in the order of ``tables()``."""
        links = [
            Link(link.offset, forward, forward if link.backward is link.forward else backward)
            for link, forward, backward in zip(
                self.grid.links, tables[2::2], tables[3::2], strict=True
            )
        ]
        return GridNumbers.of(tables[0], tables[1], self.grid._replace(links=links))
