"""Solves a table whose rows or columns may leave something over, or says why that fails."""

from __future__ import annotations

import numpy as np

from cutwater.calls.flows.readings import Model
from cutwater.calls.flows.supply_problem import SupplyProblem
from cutwater.calls.tables.crowding import too_crowded
from cutwater.engine.feasible import Shortfall, feasible_flow
from cutwater.engine.leftovers import ship_points_or_keep, ship_through_hubs
from cutwater.engine.shipping import Shipping
from cutwater.engine.tables.numbers import exact_objects
from cutwater.errors import InfeasibleError, InputError
from cutwater.exact.amounts import Amounts, infinities, number_text, zeros
from cutwater.exact.combining import concatenate
from cutwater.exact.wholes import Wholes
from cutwater.model.arcs import Arcs
from cutwater.model.cost_matrices import (
    Costs,
    fits_in_table,
    on_scale_of,
    require_for_lines,
    require_within_reach,
)
from cutwater.model.leftovers import LeftoverCosts, read_leftover_costs

_ARGUMENTS = "unused_cost", "unmet_cost"


def read_for_lines(
    costs: Costs, unused_cost: object, unmet_cost: object, is_partial: bool
) -> LeftoverCosts | None:
    """Read the cost of a leftover for each row and each column, or None if all are infinite."""
    for axis, given in enumerate((unused_cost, unmet_cost)):
        require_for_lines(given, costs, axis, _ARGUMENTS[axis])
    return read_leftover_costs(costs.lines(0), costs.lines(1), unused_cost, unmet_cost, is_partial)


def ship_with_leftovers(
    costs: Costs, masses: Wholes, leftover_costs: LeftoverCosts
) -> tuple[Costs, Shipping]:
    """Find the cheapest shipment. Also returns the costs, with the entries that it uses."""
    if (clouds := costs.unbuilt) is not None:
        unused, unmet = (exact_objects(on_scale_of(costs, side)) for side in leftover_costs)
        if (unmet == unmet[0]).all():
            for what, side in zip(_ARGUMENTS, leftover_costs, strict=True):
                require_within_reach(side, what)
            shipping = ship_points_or_keep(clouds, costs.matrix, masses.units, unused, unmet[0])
            return costs._replace(matrix=shipping.matrix._replace(outside=None)), shipping
        if not fits_in_table(clouds):
            raise InputError(
                "an unmet_cost that differs between columns needs the whole table of distances, "
                "and these points are too many or too far apart for one: give one unmet_cost for "
                "all columns, or pass the table itself. Any unused_cost works with points, so you "
                "may also exchange the rows and the columns"
            )
        costs = costs._replace(matrix=clouds.dense(1))
    return costs, ship_through_hubs(costs.matrix, costs.denominator, masses.units, *leftover_costs)


def as_network(costs: Costs, signed: Amounts, leftover_costs: LeftoverCosts | None) -> Model:
    """The allowed entries as arcs from the rows to the columns, with no costs.

    ``signed`` has the supplies and then the negated demands. The last node is an extra one. If
    every entry is allowed, the arcs all pass through it, so that there are only a few.
    """
    height, width = costs.count(0), costs.count(1)
    rows, cols = costs.matrix.allowed()
    tails, heads, middle = rows, height + cols, height + width
    if costs.points is not None or len(rows) == height * width:
        tails = np.append(np.arange(height), np.full(width, middle))
        heads = np.append(np.full(height, middle), np.arange(height, middle))
    arcs = Arcs(tails.astype(np.int32), heads.astype(np.int32), infinities(len(tails)), middle + 1)
    if leftover_costs is not None:
        by_node = concatenate(*leftover_costs, infinities(1))
        leftover_costs = LeftoverCosts(by_node, by_node)
    return Model(arcs, concatenate(signed, zeros(1)), leftover_costs)


def shortfall_of(model: Model) -> Shortfall | None:
    """Why no plan exists for a table that ``as_network`` has converted, or None if one does."""
    problem = SupplyProblem.with_leftovers(*model)
    found = feasible_flow(problem.arcs, problem.capacities, problem.supplies)
    return found if isinstance(found, Shortfall) else None


def cannot_serve(costs: Costs, signed: Amounts, short: Shortfall) -> InfeasibleError:
    """Build the error that names the columns that go short, or else the rows that are stuck."""
    axis = int(not short.starved[-1])  # The side with the hub, the last node, explains nothing.
    first, marks = axis * costs.count(0), short.starved if axis else short.overfull
    lines = np.flatnonzero(marks[first : first + costs.count(axis)])
    lines = lines[signed.values[first + lines] != 0]
    needed, number = abs(signed[first + lines].total()), signed.number
    amounts = number(needed), number(needed - short.amount), number(short.amount)
    advice = f", which leaves {number_text(amounts[2])} {('unused', 'unmet')[axis]}"
    return too_crowded(
        costs, axis, lines, amounts, ("plan", ("ship {}", "receive {}")[axis]), advice
    )
