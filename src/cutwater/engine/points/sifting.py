"""Solves exactly on a few entries, and adds more until the exact prices rule out all the others."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.loads import Choice, Loads, choose_along_arcs, first_depths
from cutwater.engine.points.clouds import Clouds
from cutwater.engine.points.line import sorted_plan
from cutwater.engine.points.rough import rough_simplex
from cutwater.engine.points.scout import Scout, merged
from cutwater.engine.shipping import Shipping, path_bits, with_penalty
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.numbers import as_floats, largest_finite
from cutwater.engine.tables.stages import Stage
from cutwater.engine.tables.transport import Plan, replanned
from cutwater.exact.rounding import log2_above
from cutwater.exact.wholes import in_words
from cutwater.kernels.solvers.transport_simplex import Transport
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.kernels.support.words import group_totals
from cutwater.results import Array

_DEPTH = 8  # The most entries that a row gains in one round.


def ship_between(clouds: Clouds, blank: CostMatrix, masses: ExactArray) -> Shipping:
    """As ``ship_masses``, for points. ``blank`` gives the shape, the sign and the outside.

    The matrix of the result has only the entries of the basis.
    """
    height, width, sign = blank[1:4]
    scout, (outside, bits) = Scout(clouds, blank.sign), _outside_of(clouds, blank)
    is_line = clouds.x.shape[1] == 1 and sign > 0 and blank.outside is None
    plan = sorted_plan(scout, outside, bits, masses) if is_line else None
    plan = plan or _sifted_plan(scout, blank, outside, bits, masses)
    ends = plan.ends
    for axis, (order, count) in enumerate(zip(scout.orders, (height, width), strict=True)):
        ends[axis] = np.append(order, count)[ends[axis]]
    matrix = clouds.sparse(merged(_basis_places(ends, blank)), sign, outside)
    ends[2, : plan.used] = matrix.places(*ends[:2, : plan.used])
    return Shipping(matrix, bits, Plan(ends, *plan[1:]))


def choose_between(clouds: Clouds, blank: CostMatrix, loads: Loads) -> tuple[CostMatrix, Choice]:
    """As ``cheapest_choice``, for points. ``crowd_among_all`` must have found no crowd.

    Also returns a matrix that has the chosen entries.
    """
    masses = in_words(np.append(loads.per_row, loads.most))
    if loads.is_transport():
        shipping = ship_between(clouds, blank, masses)
        return shipping.matrix._replace(outside=blank.outside), Choice(shipping.pairs(), shipping)
    scout, width = Scout(clouds, blank.sign), blank.cols
    rows, cols = scout.orders
    rough = _roughly(scout, _outside_of(clouds, blank)[0], masses).prices()
    guess, depths = (rough[width + 1 : -1], -rough[:width]), first_depths(loads)
    outside = None if blank.outside is None else blank.outside[rows]
    if loads.is_partial:
        outside = with_penalty(blank, path_bits(blank, math.ceil(clouds.largest)))
    loads = Loads(loads.per_row[rows], loads.least[cols], loads.most[cols], *loads[3:])
    places = gaining = np.zeros(0, np.int64)
    choice = None
    while choice is None or len(gaining):
        if choice is None:
            gaining, depths = scout.lowest(guess, depths), 2 * depths
        places = merged(places, gaining)
        matrix = scout.clouds.sparse(places, blank.sign, outside)
        choice = choose_along_arcs(matrix, loads, *matrix.allowed())
        if choice is not None:
            gaining = scout.gaining(choice.prices(), matrix, _DEPTH)
    places = np.sort(rows[choice.pairs[:, 0]] * width + cols[choice.pairs[:, 1]])
    of_rows, of_cols = (
        Given(part.values[order.argsort()], part.denominator)
        for part, order in zip(choice.prices(), scout.orders, strict=True)
    )
    pairs = np.column_stack(np.divmod(places, width))
    return clouds.sparse(places, blank.sign, blank.outside), Choice(pairs, (of_rows, of_cols))


def _sifted_plan(
    scout: Scout, blank: CostMatrix, outside: Array, bits: int, masses: ExactArray
) -> Plan:
    """An exactly optimal plan, in the new numbering. The arguments are in the old one."""
    simplex, ordered = _roughly(scout, outside, masses), outside[scout.orders[0]]
    places = merged(_basis_places(simplex.read()[0], blank))
    while True:
        matrix = scout.clouds.sparse(places, blank.sign, ordered)
        stage = Stage(matrix, *matrix.approximate(shares_outside=True))
        plan = replanned(stage, simplex)
        gaining = scout.gaining(Shipping(matrix, bits, plan).prices, matrix, _DEPTH)
        if not len(gaining):
            return plan
        places = merged(places, gaining)


def _outside_of(clouds: Clouds, blank: CostMatrix) -> tuple[Array, int]:
    """The outside costs, with the penalty ``2**bits`` for each that is missing, and those bits.

    Every entry is allowed, so a row that pays the penalty could take another row's place at once.
    """
    dearest = 0 if blank.outside is None else largest_finite(blank.outside)
    size = max(Fraction(clouds.largest), dearest, Fraction(1, 1 if clouds.is_whole else 2**900))
    bits = log2_above(Fraction(size)) + 3
    return with_penalty(blank, bits), bits


def _roughly(scout: Scout, outside: Array, masses: ExactArray) -> Transport:
    """Solve in floats. ``outside`` and ``masses`` are in the old numbering."""
    rows, cols = scout.orders
    numbers = np.append(rows, len(rows) + cols).argsort()
    # A dearer outside would cost the floats their precision, and can wait for the exact rounds.
    dearest = max(len(rows), 32) * scout.clouds.largest
    floats = as_floats(outside[rows], 0).clip(-dearest, dearest)
    return rough_simplex(
        scout.clouds, scout.sign, floats, group_totals(masses, numbers, len(numbers))
    )


def _basis_places(ends: Array, blank: CostMatrix) -> Array:
    rows, cols = ends[:2, (ends[0] < blank.height) & (ends[1] < blank.cols)]
    places: Array = rows * blank.cols + cols
    return places
