"""The cheapest way to ship supplies from the rows of a table to its columns."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.calls.flows.supply_problem import SupplyProblem
from cutwater.calls.tables.crowding import too_crowded
from cutwater.calls.tables.flow_tables import as_table, entries_of
from cutwater.calls.tables.leftovers import (
    as_network,
    cannot_serve,
    read_for_lines,
    ship_with_leftovers,
    shortfall_of,
)
from cutwater.engine.points.sifting import ship_between
from cutwater.engine.shipping import Shipping, ship_masses
from cutwater.errors import InfeasibleError, InputError, VerificationError, shown
from cutwater.exact.amounts import Amounts, Number, narrowest, no_amounts, number_text, zeros
from cutwater.exact.claims import claimed
from cutwater.exact.combining import added, common_kind, concatenate, dot
from cutwater.exact.decimals import is_within
from cutwater.exact.wholes import Wholes, sizes_of
from cutwater.inputs.arrays import require_flag
from cutwater.model.cost_matrices import (
    LINES,
    Costs,
    forbid_tight_arcs,
    on_scale_of,
    read_costs,
    read_limits,
)
from cutwater.model.handed import by_key, require_by_key
from cutwater.model.leftovers import LeftoverCosts
from cutwater.model.totals import balance, leeway, unequal_totals
from cutwater.proofs.faults import require_value
from cutwater.proofs.handed import claimed_value, require_numbers
from cutwater.proofs.shipping import Shipment, check_shipment
from cutwater.results import Array, Result, frozen, is_read, lazy


def transport(
    costs: object,
    supplies: object,
    demands: object,
    *,
    partial: bool = False,
    normalize: bool = False,
    unused_cost: object = math.inf,
    unmet_cost: object = math.inf,
) -> Transport:
    """Find the cheapest way to ship goods from the rows of a table to its columns.

    - ``costs``: the cost of shipping one unit from each row to each column, in any form that
      ``assign`` takes. A cost of ``inf`` forbids a route.
    - ``supplies``: what each row must ship.
    - ``demands``: what each column must receive. The demands must have the same total as the
      supplies, unless you pass one of the arguments below.
    - ``partial``: if True, supplies and demands are upper limits, and their totals may differ. As
      much as possible is then shipped, at the least cost.
    - ``normalize``: if True, each supply and each demand is divided exactly by its side's total. So
      both sides add up to 1, whatever their totals were.
    - ``unused_cost``: the cost of each unit that a row does not ship. With 0, supplies are upper
      limits. A negative cost is a salvage value.
    - ``unmet_cost``: the cost of each unit that a column does not get.

    ``supplies``, ``demands`` and the last two are each one number for all, a list, or a mapping
    from the table's labels to numbers. The two costs are infinite by default, and for any label
    that a mapping leaves out. Nothing may then be left over. They cannot go with ``partial=True``.

    Returns a ``Transport``.

    Raises ``InputError`` for a bad argument. Raises ``InfeasibleError`` if the totals differ, or if
    some rows cannot ship what they must, or some columns cannot get what they must.

    Time: usually some tens of passes over the matrix, but there is no polynomial bound on the worst
    case.

    >>> best = transport([[1, 4], [3, 2]], supplies=[5, 5], demands=[7, 3])
    >>> best.cost, best.flows.tolist()
    (17, [[5, 0], [2, 3]])
    """
    require_flag(partial, "partial")
    require_flag(normalize, "normalize")
    table = read_costs(costs)
    table.forbid_bad_entries()
    leftover_costs = None
    if unused_cost is not math.inf or unmet_cost is not math.inf:
        leftover_costs = read_for_lines(table, unused_cost, unmet_cost, partial)
    stated = Masses.of(table, supplies, demands, bool(partial), bool(normalize), leftover_costs)
    if table.arcs is not None:
        forbid_tight_arcs(table, *stated.meant())
    masses = stated.sizes(table)
    table, shipping = _ship(table, masses, leftover_costs)
    if not stated.is_partial and shipping.plan.is_short:
        masses = _within_rounding(table, stated, masses, shipping)
        table, shipping = _ship(table, masses, leftover_costs)
    if table.is_borrowed:
        table = table.owned()
        shipping.matrix = shipping.matrix._replace(values=table.matrix.values)
    cost = _cost(table, masses, shipping, leftover_costs)
    return Transport(cost, cost, table, stated, masses, shipping)


def _ship(
    costs: Costs, masses: Wholes, leftover_costs: LeftoverCosts | None
) -> tuple[Costs, Shipping]:
    """Find the cheapest shipment. Also returns the costs, with the entries that it uses."""
    if leftover_costs is not None:
        return ship_with_leftovers(costs, masses, leftover_costs)
    if costs.points is None or (clouds := costs.unbuilt) is None:
        return costs, ship_masses(costs.matrix, masses.units)
    shipping = ship_between(clouds, costs.matrix, masses.units)
    return costs._replace(matrix=shipping.matrix._replace(outside=None)), shipping


def _cost(
    costs: Costs, masses: Wholes, shipping: Shipping, leftover_costs: LeftoverCosts | None
) -> Number:
    kinds, cost = {costs.kind, masses.kind}, None
    kind = common_kind(kinds if leftover_costs is None else {*kinds, leftover_costs.kind})
    if leftover_costs is None or costs.unbuilt is None:
        amounts, rates, finer = shipping.paid()
        cost = Wholes(amounts, masses.denominator).dot(rates, costs.denominator * finer, kind)
    if cost is None:
        return no_amounts(kind).number(_exact_cost(costs, masses, shipping, leftover_costs))
    return cost


def _exact_cost(
    costs: Costs, masses: Wholes, shipping: Shipping, leftover_costs: LeftoverCosts | None = None
) -> Fraction:
    rows, cols, amounts = shipping.entries
    paid = dot(Amounts(amounts, masses.denominator), costs.matrix.amounts(rows, cols))
    paid /= costs.denominator
    if leftover_costs is not None:
        for left, side in zip(shipping.left_over(), leftover_costs, strict=True):
            paid += dot(Amounts(left, masses.denominator), side)
    return paid


def _signed(masses: Wholes, costs: Costs) -> Amounts:
    """Return the supplies, and then the negated demands."""
    signed = masses.amounts(costs.count(0) + costs.count(1))
    signed.values[costs.count(0) :] *= -1
    return signed


class Masses(NamedTuple):
    """The supplies and demands of a transport problem, which are called its masses.

    ``sides`` has the two as they were given. If they stand for shares of their totals, then
    ``share_kind`` is the type of number for those shares.
    """

    sides: list[Amounts]
    is_partial: bool
    share_kind: type | None
    leftover_costs: LeftoverCosts | None

    @classmethod
    def of(
        cls,
        costs: Costs,
        supplies: object,
        demands: object,
        is_partial: bool,
        are_shares: bool,
        leftover_costs: LeftoverCosts | None,
    ) -> Masses:
        sides = [
            read_limits(supplies, costs, 0, "supply", "supplies"),
            read_limits(demands, costs, 1, "demand", "demands"),
        ]
        for axis, side in enumerate(sides):
            if side.infinite is not None:
                name = shown(costs.names(axis)[int(np.argmax(side.infinite))])
                remedy = "For no limit, give it the other side's total"
                if not is_partial and leftover_costs is None:
                    remedy += ", and pass partial=True"
                raise InputError(
                    f"the {('supply', 'demand')[axis]} of {LINES[axis]} {name} is infinite. "
                    + ("With normalize=True, it must be finite" if are_shares else remedy)
                )
            if are_shares and not side.extremes[1]:
                raise InputError(
                    f"the {('supplies', 'demands')[axis]} add up to 0, so they have no shares: "
                    "make one of them positive, or leave out normalize=True"
                )
        if not are_shares:
            return cls(sides, is_partial, None, leftover_costs)
        kind = common_kind({side.kind for side in sides})
        has_floats = kind is float or (kind is int and costs.kind is float)
        return cls(sides, is_partial, float if has_floats else Fraction, leftover_costs)

    def sizes(self, costs: Costs) -> Wholes:
        """The supplies and then the demands, with equal totals unless they are only limits."""
        sizes = sizes_of(self.sides)
        if self.share_kind is not None:
            return sizes.shares(costs.count(0), costs.count(0) + costs.count(1), self.share_kind)
        if not self.is_partial and not balance(sizes, self.sides):
            if self.leftover_costs is None:
                raise self.unequal_totals(costs)
            return sizes_of(self.sides)  # The failed attempt has moved the first copy.
        return sizes

    def meant(self) -> list[Amounts]:
        """The two sides, each divided by its total if they stand for shares."""
        if self.share_kind is None:
            return self.sides
        wholes = [side.as_integers().values.astype(object) for side in self.sides]
        return [Amounts(narrowest(side), side.sum(), self.share_kind) for side in wholes]

    def signed(self) -> Amounts:
        """Return the supplies, and then the negated demands."""
        supplies, demands = self.meant()
        return concatenate(supplies, demands.arranged(np.negative)).as_integers()

    def leeway(self) -> Amounts:
        """Return how far each mass may be moved to make up for rounding."""
        is_fixed = self.is_partial or self.share_kind is not None
        return zeros(len(self.signed().values)) if is_fixed else leeway(*self.sides)

    def unequal_totals(self, costs: Costs) -> InfeasibleError:
        """Build the error for totals whose difference rounding cannot explain."""
        signed = self.signed()
        supplied, wanted = (side.total() for side in self.sides)
        one, other, miss = (
            number_text(signed.number(total))
            for total in (supplied, wanted, abs(supplied - wanted))
        )
        fact = f"the supplies add up to {one} and the demands to {other}, which differ by {miss}"
        heavier = frozenset(costs.names(int(supplied < wanted)))
        return unequal_totals(fact, signed, self.sides, heavier)


def _within_rounding(costs: Costs, stated: Masses, sizes: Wholes, failed: Shipping) -> Wholes:
    """Move the masses slightly, after a plan has left something over that it may not.

    Raises ``InfeasibleError`` if rounding cannot explain what was left.
    """
    masses, steps = _signed(sizes, costs), concatenate(stated.leeway(), zeros(1))
    model = as_network(costs, stated.signed(), stated.leftover_costs)
    if stated.leftover_costs is None:
        shortfall, short = None, replace(masses, values=failed.left_over()[0]).total()
    else:
        shortfall = shortfall_of(model)
        short = shortfall.amount if shortfall else Fraction(0)
    if short <= 2 * steps.total():
        with suppress(InfeasibleError):
            moved = added(model.supplies, SupplyProblem.least_changes(*model, steps, steps))
            return sizes_of([replace(moved[:-1], kind=masses.kind)])
    if shortfall is not None:
        raise cannot_serve(costs, stated.signed(), shortfall)
    crowded = np.flatnonzero(failed.crowded_rows())
    needed, number = masses[crowded].total(), masses.number
    amounts = number(needed), number(needed - short), number(short)
    raise too_crowded(costs, 0, crowded, amounts, ("plan", "ship {}"))


@dataclass(frozen=True, eq=False, repr=False)
class Transport(Result):
    """A cheapest plan of shipments, as ``transport`` returns.

    ``flows`` says what is shipped where, and ``cost`` is the total cost.

    >>> best = transport([[1, 4]], supplies=[5], demands=[3, 3], partial=True)
    >>> best.flows.tolist(), best.unused.tolist(), best.unmet.tolist()
    ([[3, 2]], [0], [0, 1])
    """

    cost: Number
    """The total cost of all shipments, plus the costs of what is unused or unmet."""
    value: Number
    """The same number as ``cost``."""
    _costs: Costs
    _stated: Masses
    _masses: Wholes
    _shipping: Shipping

    @lazy
    def flows(self) -> Any:
        """What each row ships to each column, as a table with the shape of the costs.

        The table is a pandas DataFrame, an xarray or a sparse matrix if the costs were, and
        otherwise an array. SciPy cannot hold fractions, decimals or integers beyond 64 bits, so for
        sparse costs such amounts come as a dict keyed by ``(row, column)``. If the costs were a
        network, this is the flow on each arc, in the same form as ``Flow.flows``. For points, it is
        a ``scipy.sparse.csr_array``.
        """
        ends, used, amounts, _ = self._shipping.plan
        numbers = Wholes(amounts, *self._masses[1:]).numbers(used)
        return as_table(self._costs, ends[2, :used], numbers)

    @lazy
    def pairs(self) -> Any:
        """The ``(row, column)`` of each shipment, sorted by row and then by column.

        This is an array, or a list of pairs of labels if the costs have labels.
        """
        return self._costs.named_pairs(frozen(self._shipping.pairs()))

    @lazy
    def amounts(self) -> Array:
        """An array with the amount of each shipment in ``pairs``. None of them is 0."""
        ends, used, amounts, _ = self._shipping.plan
        return frozen(Wholes(amounts, *self._masses[1:]).numbers(used)[ends[2, :used].argsort()])

    @lazy
    def prices(self) -> tuple[Any, Any]:
        """The pair ``(row_prices, column_prices)``, which proves that no plan is cheaper.

        A row's price plus a column's price is at most the cost between them, and equals that cost
        wherever anything is shipped. The highest row price is 0, and every row with unused supply
        has it. Every column with unmet demand has the highest column price.

        With ``unused_cost`` or ``unmet_cost``, the highest row price need not be 0. Instead, each
        price is at most its line's cost of a leftover, and equals it if the line has one.

        The prices are the gradients of the cost with respect to the supplies and demands, or to
        their shares if you passed ``normalize=True``. Where the cost has a kink, they are a
        subgradient. With ``partial=True``, they are not gradients.

        Each of the two is an array, or a dict if the costs have labels.
        """
        rows, cols = (self._by_line(axis, part) for axis, part in enumerate(self._exact_prices()))
        return rows, cols

    @lazy
    def unused(self) -> Any:
        """The supply that each row does not ship, as ``unused_cost`` or ``partial=True`` allows.

        This is an array. If the costs have labels, it is a dict that leaves out the zeros.
        """
        return self._left_over(0)

    @lazy
    def unmet(self) -> Any:
        """The demand that each column does not get, as ``unmet_cost`` or ``partial=True`` allows.

        This is an array. If the costs have labels, it is a dict that leaves out the zeros.
        """
        return self._left_over(1)

    def verify(self) -> None:
        """Check that the shipments are legal, and that ``prices`` proves them cheapest.

        Raises ``VerificationError`` if the check fails.
        """
        costs, stated = self._costs, self._stated
        masses = _signed(self._masses, costs)
        cost = _exact_cost(costs, self._masses, self._shipping, stated.leftover_costs)
        table = costs.for_checker()
        if stated.leftover_costs is not None:
            outside, shortage = (on_scale_of(costs, side) for side in stated.leftover_costs)
            table = table._replace(outside=outside, shortage=shortage)
        if not is_within(masses, stated.signed(), stated.leeway()):
            raise VerificationError("the numbers that were solved are not those that were given")
        (rows, cols, amounts), prices = self._shipping.entries, self._exact_prices()
        scale = prices[0].denominator // costs.denominator
        left = check_shipment(
            table,
            masses.values[: costs.count(0)],
            -masses.values[costs.count(0) :],
            Shipment(rows, cols, amounts, masses.denominator),
            claimed_value(self.cost, cost),
            (Given(prices[0].values, scale), Given(prices[1].values, scale)),
        )
        require_value(claimed_value(self.value, cost), cost, "it costs")
        if not (stated.is_partial or stated.leftover_costs) and (left[0].any() or left[1].any()):
            raise VerificationError("not every supply is shipped")
        flows = claimed(replace(masses, values=amounts))
        if not all(map(np.array_equal, costs.claimed_pairs(self.pairs), (rows, cols))):
            raise VerificationError("pairs does not list the shipments of the proof")
        require_numbers(self.amounts, flows, "amounts")
        if costs.points is None or is_read(self, "flows"):  # For points, that table needs SciPy.
            require_numbers(entries_of(self.flows, costs, rows, cols), flows, "flows")
        for axis, what in enumerate(("unused", "unmet")):
            keys, exact = self._keys(axis), replace(masses, values=left[axis])
            require_by_key(getattr(self, what), keys, exact, what, only_nonzero=True)
            require_by_key(self.prices[axis], keys, prices[axis], "prices")

    def plot(self, ax: Any = None, legend: bool = True) -> Any:
        """Draw the points with a line for each shipment, and return the matplotlib axes.

        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``legend``: whether to add a legend.

        A wider line carries more. A point with unused supply or unmet demand is hollow.
        Drawing needs the ``plot`` extra.

        Raises ``InputError`` unless the costs are ``pairwise`` distances in the plane.
        """
        from cutwater.calls.tables.point_scenes import clouds_of
        from cutwater.pictures.plots import plot
        from cutwater.pictures.scenes import PointsScene

        are_left = (left != 0 for left in self._shipping.left_over())
        clouds = clouds_of(self._costs, are_left, ("with unused supply", "with unmet demand"))
        rows, cols, _ = self._shipping.entries
        return plot(PointsScene(clouds, rows, cols, self.amounts, self.cost), ax, legend)

    def __repr__(self) -> str:
        return f"<Transport of cost {number_text(self.cost)}>"

    def _exact_prices(self) -> list[Amounts]:
        (rows, scale), (cols, _) = self._shipping.prices
        costs, leftover_costs = self._costs, self._stated.leftover_costs
        if leftover_costs is None:
            top, kind = rows.max() if len(rows) else 0, costs.kind
        else:
            top, kind = 0, common_kind({costs.kind, leftover_costs.kind})
        return [Amounts(part, scale * costs.denominator, kind) for part in (rows - top, cols + top)]

    def _left_over(self, axis: int) -> Any:
        left = Amounts(self._shipping.left_over()[axis], *self._masses[1:])
        return self._by_line(axis, left, True)

    def _keys(self, axis: int) -> list[Any] | None:
        return None if self._costs.labels is None else self._costs.names(axis)

    def _by_line(self, axis: int, amounts: Amounts, only_nonzero: bool = False) -> Any:
        return by_key(amounts, self._keys(axis), only_nonzero)
