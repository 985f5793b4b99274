"""The cheapest choice of entries in which each row and each column has a bounded number of them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.engine.costs.min_cost import solve_min_cost
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.shipping import Shipping, path_bits, ship, with_penalty
from cutwater.engine.solution import min_cut
from cutwater.engine.tables.matrix import CostMatrix
from cutwater.engine.tables.numbers import largest_finite
from cutwater.exact.amounts import Amounts
from cutwater.results import Array

_FEW_COLUMNS = 64  # With more, a flow is quicker than transport to copies of the columns.
_SPARE = 4  # How many entries each line starts with, beyond twice the number that it will use.
# Prices are raised by this share and this amount, which far exceed any error of rounding.
_ROUNDING, _TINY = 2.0**-48, 2.0**-1000


class Loads(NamedTuple):
    """How many entries each row wants, and the ``least`` and the ``most`` that each column takes.

    If ``is_partial``, rows get as many as they can. If ``fills_columns``, there are more rows than
    places, and every place must be filled.
    """

    per_row: Array
    least: Array
    most: Array
    is_partial: bool
    fills_columns: bool

    def may_repeat(self) -> bool:
        """Whether transport, with these loads as its masses, could use an entry more than once."""
        return bool(self.per_row.max(initial=0) > 1 and self.most.max(initial=0) > 1)

    def is_transport(self) -> bool:
        """Whether transport, with these loads as its masses, is the very same problem."""
        return not self.may_repeat() and (self.fills_columns or not self.least.any())

    def needs(self, matrix: CostMatrix, axis: int) -> Array:
        """How many entries each row (axis 0) or each column (axis 1) must have."""
        if axis:
            return self.most if self.fills_columns else self.least
        is_firm = not (self.is_partial or self.fills_columns)
        needs: Array = self.per_row * (
            is_firm if matrix.outside is None else matrix.outside == math.inf
        )
        return needs


@dataclass(frozen=True)
class Choice:
    """The chosen entries, sorted by row and then by column, and what proves them cheapest.

    If ``copied`` is given, the columns of the shipping are copies of those columns.
    """

    pairs: Array
    proof: Shipping | tuple[Given, Given]
    copied: Array | None = None

    def prices(self) -> tuple[Given, Given]:
        """The dual prices of the rows and of the columns."""
        of_rows, of_cols = self.proof.prices if isinstance(self.proof, Shipping) else self.proof
        if self.copied is None:
            return of_rows, of_cols
        highest = np.full(self.copied.max() + 1, -math.inf, object)
        np.maximum.at(highest, self.copied, of_cols.values)
        return Given(of_rows.values[:-1], of_rows.denominator), Given(highest, of_cols.denominator)

    def reading(self, values: Array) -> Choice:
        """The same choice, whose proof reads this copy of the matrix's values."""
        if not isinstance(self.proof, Shipping) or self.copied is not None:
            return self
        matrix = self.proof.matrix._replace(values=values)
        return replace(self, proof=replace(self.proof, matrix=matrix))


def cheapest_choice(matrix: CostMatrix, loads: Loads) -> Choice | None:
    """Find the cheapest choice that meets the loads, or return None if there is none."""
    if loads.is_transport():
        shipping = ship(matrix, loads.per_row, loads.most)
        choice = Choice(shipping.pairs(), shipping)
    elif (
        loads.may_repeat()
        or loads.is_partial
        or matrix.outside is not None
        or matrix.starts is not None
        or matrix.cols > _FEW_COLUMNS
    ):
        return _choose_as_flow(matrix, loads)
    else:
        choice = _choose_with_copies(matrix, loads)
    for axis, lines in enumerate(choice.pairs.T):
        needs = loads.needs(matrix, axis)
        if (np.bincount(lines, minlength=len(needs)) < needs).any():
            return None
    return choice


def crowd_of(matrix: CostMatrix, loads: Loads) -> tuple[int, Array, int]:
    """Explain why no choice meets the loads.

    Returns an axis, some lines along it that compete for too few partners, and how many entries
    they lack. The needs of the rows and those of the columns can be met together if each can be met
    alone, by the theorem of Mendelsohn and Dulmage. So one of the two axes is short by itself.
    """
    ends = matrix.allowed()
    for axis, limits in enumerate((loads.most, loads.per_row)):
        needs = loads.needs(matrix, axis)
        lines = np.arange(len(needs) + len(limits), dtype=np.int32)
        tails, heads = ends[axis].astype(np.int32), (len(needs) + ends[1 - axis]).astype(np.int32)
        arcs = ArcList(tails, heads, np.zeros(len(lines), np.uint8))
        capacities = np.concatenate((np.ones(len(tails), np.int64), needs, limits))
        cut = min_cut(arcs.with_terminals(lines, lines < len(needs)), Amounts(capacities), "auto")
        if short := int(needs.sum()) - int(cut.value):
            return axis, np.flatnonzero(cut.smallest_side[: len(needs)]), short
    raise AssertionError("the loads can be met")


def crowd_among_all(blank: CostMatrix, loads: Loads) -> tuple[int, Array, int] | None:
    """As ``crowd_of``, if every entry is allowed. Returns None if the loads can be met.

    By the theorem of Gale and Ryser, it is enough to try the neediest lines.
    """
    for axis, limits in enumerate((loads.most, loads.per_row)):
        needs = loads.needs(blank, axis)
        order = np.argsort(-needs, kind="stable")
        # The k-th line brings one more place in each partner whose limit is at least k.
        places = len(limits) - np.sort(limits).searchsorted(np.arange(len(needs)), "right")
        shorts = (needs[order] - places).cumsum()
        if shorts.max(initial=0) > 0:
            return axis, np.sort(order[: shorts.argmax() + 1]), int(shorts.max())
    return None


def _choose_with_copies(matrix: CostMatrix, loads: Loads) -> Choice:
    """Solve a dense matrix with minimum loads as a transport problem that fills every column.

    A column has one copy for the places that it must fill, and one for its other places. An extra
    row fills the places that stay empty, and may use only the second copies.
    """
    per_row, least, most = loads[:3]
    firm, loose = np.flatnonzero(least), np.flatnonzero((most > least) | (least == 0))
    copied, height = np.append(firm, loose), matrix.height

    def widened(flat: Array) -> Array:
        table = np.zeros((height + 1, len(copied)), flat.dtype)
        flat.reshape(height, matrix.cols).take(copied, 1, table[:height], "clip")
        return table.ravel()

    values, forbidden = widened(matrix.values), None
    barred = slice(height * len(copied), height * len(copied) + len(firm))
    if values.dtype.kind == "f":
        values[barred] = matrix.sign * math.inf
    else:
        given = matrix.forbidden
        forbidden = np.zeros(len(values), bool) if given is None else widened(given)
        forbidden[barred] = True
    shipping = ship(
        CostMatrix(values, height + 1, len(copied), matrix.sign, forbidden=forbidden),
        np.append(per_row, max(most.sum() - per_row.sum(), 0)),
        np.append(least[firm], (most - least)[loose]),
    )
    rows, cols = (ends[shipping.entries.rows < height] for ends in shipping.entries[:2])
    order = np.lexsort((copied[cols], rows))
    return Choice(np.column_stack((rows, copied[cols]))[order].astype(np.int64), shipping, copied)


def _choose_as_flow(matrix: CostMatrix, loads: Loads) -> Choice | None:
    """Solve among a few promising entries, and add more until the prices rule out all the others.

    The first prices come from transport, which is the same problem with repeats allowed.
    """
    height, width, depths = matrix.height, matrix.cols, first_depths(loads)
    if loads.is_partial:
        bits = path_bits(matrix, largest_finite(matrix.values[matrix.values != -math.inf]))
        matrix = matrix._replace(outside=with_penalty(matrix, bits))
    if matrix.starts is not None or 2 * depths @ (height, width) >= height * width:
        return choose_along_arcs(matrix, loads, *matrix.allowed())
    table, exponent = matrix.approximate()
    costs = np.multiply(table.array, table.factor, dtype=float).reshape(height, width)
    is_open, prices = costs != math.inf, ship(matrix, loads.per_row, loads.most).prices
    is_kept, choice = np.zeros_like(is_open), None
    while True:
        unit = prices[0].denominator << exponent
        of_rows, of_cols = ((part.values / unit).astype(float) for part in prices)
        slack = costs - (of_cols + _ROUNDING * abs(of_cols))
        slack -= (of_rows + _ROUNDING * abs(of_rows) + _TINY)[:, None]
        if choice is None:
            is_kept |= _lowest(slack, depths) & is_open
        elif (is_kept | (slack > 0)).all():
            return choice
        else:
            is_kept |= slack <= 0
        choice = choose_along_arcs(matrix, loads, *np.divmod(np.flatnonzero(is_kept), width))
        if choice is None and np.array_equal(is_kept, is_open):
            return None
        prices, depths = prices if choice is None else choice.prices(), 2 * depths


def first_depths(loads: Loads) -> Array:
    """How many promising entries each row starts with, and how many each column."""
    per_row, least = loads[:2]
    usual = [int(2 * per_row.sum() / max(len(side), 1)) + _SPARE for side in (per_row, least)]
    depths: Array = np.maximum(usual, [per_row.max(initial=0), least.max(initial=0)])
    return depths


def _lowest(slack: Array, depths: Array) -> Array:
    """Mark the lowest entries of each row and of each column, and any that tie with them."""
    limits = []
    for lines, depth in zip((slack, slack.T), depths, strict=True):
        rank, ranked = min(depth, lines.shape[1]) - 1, lines.copy()
        ranked.partition(rank)
        limits.append(ranked[:, rank].copy())
    is_low: Array = (slack <= limits[0][:, None]) | (slack <= limits[1])
    return is_low


def choose_along_arcs(matrix: CostMatrix, loads: Loads, rows: Array, cols: Array) -> Choice | None:
    """Solve as a minimum-cost flow, with an arc of capacity 1 for each of these entries.

    The nodes are the rows, then the columns, then a hub. The hub takes what the rows do not place,
    and what the columns get beyond their least.
    """
    (per_row, least, most, _, _), height, width = loads, matrix.height, matrix.cols
    optional = np.flatnonzero([] if matrix.outside is None else matrix.outside != math.inf)
    hub = height + width
    count, rest = len(rows), len(optional) + width
    tails = np.concatenate((rows, optional, np.arange(height, hub)), dtype=np.int32)
    heads = np.concatenate((height + cols, np.full(rest, hub)), dtype=np.int32)
    capacities = np.concatenate((np.ones(count, np.int64), per_row[optional] + 1, most - least))
    best = solve_min_cost(
        ArcList(tails, heads, np.zeros(hub + 1, np.uint8)),
        Amounts(capacities),
        matrix.amounts(tails, heads - height),
        Amounts(np.concatenate((per_row, -least, [least.sum() - per_row.sum()]))),
    )
    if best is None:
        return None
    used = np.flatnonzero(best.flows.values[:count])
    prices = best.prices.values.astype(object)
    prices, scale = prices[:hub] - prices[hub], best.prices.denominator
    return Choice(
        np.column_stack((rows[used], cols[used])).astype(np.int64),
        (Given(-prices[:height], scale), Given(prices[height:], scale)),
    )
