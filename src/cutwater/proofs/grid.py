"""Checks a cut of a grid, and a closure of one, on whole arrays and with no list of arcs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given, size_of
from cutwater.geometry import Shape, cell_at, fits, flat_offset, windows
from cutwater.proofs.faults import forbid
from cutwater.results import Array


class Prices(NamedTuple):
    """A table of prices. Where ``infinite`` is true, ``numbers`` holds 0. Both broadcast."""

    numbers: Given
    infinite: Array

    def total(self, chosen: Array) -> Fraction:
        values = np.broadcast_to(self.numbers.values, chosen.shape)
        return self.numbers._replace(values=values).total(chosen)


class PricedLink(NamedTuple):
    """``forward`` is paid where a cell is in and the one at ``offset`` from it is out."""

    offset: Shape
    forward: Prices
    backward: Prices


class GridProblem(NamedTuple):
    """The costs and links of a grid. Its tables may differ in type and denominator.

    A link's prices broadcast to the shape of its ``windows``.
    """

    cost_in: Prices
    cost_out: Prices
    links: Sequence[PricedLink]


def cost_of(problem: GridProblem, mask: Array) -> Fraction:
    total = problem.cost_in.total(mask) + problem.cost_out.total(~mask)
    for offset, forward, backward in problem.links:
        here, there = (mask[window] for window in windows(mask.shape, offset))
        total += forward.total(here & ~there) + backward.total(there & ~here)
    return total


def check_grid_cut(
    problem: GridProblem, mask: Array, flows: Sequence[Claimed], ranks: Array
) -> None:
    """Check that no mask costs less than ``mask``.

    ``flows`` has, for each link, what each cell sends to the neighbour at the link's offset. Drop
    the links, and instead charge each cell that is in for its net outflow. No flow exceeds its
    link's price, so this raises the cost of no mask, and each cell can now choose alone. The mask
    is therefore best if every link that it cuts is full, and no cell would gain by changing sides.

    Cells that infinite prices force are exempt from the last test. ``ranks`` numbers them from 1,
    each after a cell that forces it.
    """
    shape = mask.shape
    forbid(
        np.where(mask, problem.cost_in.infinite, problem.cost_out.infinite),
        lambda cell: f"the choice for cell {cell_at(shape, cell)} costs infinity",
    )
    largest = sum(size_of(flow.whole) for flow in flows)
    nothing = np.zeros(mask.size, np.int64 if largest < 2**60 else object)
    sent = Claimed(nothing, *((flows[0].denominator, flows[0].unit) if flows else ()))
    for (offset, forward, backward), flow in zip(problem.links, flows, strict=True):
        _check_link(mask, offset, flow, forward, is_forward=True)
        _check_link(mask, offset, -flow, backward, is_forward=False)
        step = flat_offset(shape, offset)
        sent += flow
        sent += -replace(flow, whole=np.roll(flow.whole, step), at=(flow.at + step) % mask.size)
    forbid(
        _would_change(problem, mask, sent) & ~_forced(problem, mask, ranks).ravel(),
        lambda cell: f"legal but not proved best: cell {cell_at(shape, cell)} may do better",
    )


def _check_link(
    mask: Array, offset: Shape, flow: Claimed, prices: Prices, is_forward: bool
) -> None:
    """Check that one direction of a link carries at most its price, and is full where it is cut.

    A cell whose neighbour would be outside the grid has a price of 0.
    """
    here, there = windows(mask.shape, offset)
    numbers = np.zeros(mask.shape, prices.numbers.values.dtype)
    is_cut, is_infinite = np.zeros((2, *mask.shape), bool)
    numbers[here], is_infinite[here] = prices.numbers.values, prices.infinite
    is_cut[here] = mask[here] & ~mask[there] if is_forward else mask[there] & ~mask[here]
    signs = flow.compare(prices.numbers._replace(values=numbers.ravel())).reshape(mask.shape)

    def link(cell: int) -> str:
        return f"the link from {cell_at(mask.shape, cell)} by {offset}"

    forbid(is_cut & is_infinite, lambda cell: f"{link(cell)} is cut, and costs infinity")
    forbid((signs > 0) & ~is_infinite, lambda cell: f"{link(cell)} carries more than its price")
    forbid(is_cut & (signs < 0), lambda cell: f"legal but not proved best: {link(cell)} has room")


def _forced(problem: GridProblem, mask: Array, ranks: Array) -> Array:
    forced = np.where(mask, problem.cost_out.infinite, problem.cost_in.infinite)
    for offset, forward, backward in problem.links if ranks.any() else ():
        here, there = windows(mask.shape, offset)
        for tail, head, prices in ((here, there, forward), (there, here, backward)):
            is_bound = prices.infinite & (ranks[tail] > 0) & (ranks[head] > 0)
            forced[head] |= is_bound & mask[tail] & (ranks[tail] < ranks[head])
            forced[tail] |= is_bound & ~mask[head] & (ranks[head] < ranks[tail])
    forbid(
        (ranks > 0) & ~forced,
        lambda cell: f"legal but not proved best: nothing forces cell {cell_at(mask.shape, cell)}",
    )
    return forced


def _would_change(problem: GridProblem, mask: Array, sent: Claimed) -> Array:
    """Mark the cells that would gain by changing sides, once charged for what they send.

    They are the cells in the mask that send more than ``cost_out - cost_in``, and the cells out of
    the mask that send less.
    """
    inside, outside = (np.broadcast_to(cost.numbers.values, mask.shape) for cost in problem[:2])
    denominators = [cost.numbers.denominator for cost in problem[:2]]
    wrong, changes = np.where(mask, 1, -1).astype(np.int8), np.ones(mask.size, bool)
    if (
        denominators[0] == denominators[1]
        and (gains := _safe_gains(inside, outside, wrong)) is not None
    ):
        changes = sent.compare(Given(gains.ravel(), denominators[0])) == wrong.ravel()
    doubtful, common = np.flatnonzero(changes), math.lcm(*denominators)
    paid_in, paid_out = (
        Given(cost.flat[doubtful], denominator).times(common, slice(None))
        for cost, denominator in zip((inside, outside), denominators, strict=True)
    )
    changes[doubtful] = (
        sent[doubtful].compare(Given(paid_out - paid_in, common)) == wrong.flat[doubtful]
    )
    return changes


def _safe_gains(inside: Array, outside: Array, wrong: Array) -> Array | None:
    """Compute ``outside - inside`` in machine numbers, or return None if they cannot hold it.

    An inexact float is moved in the direction that makes its cell fail the quick test. The caller
    then checks that cell exactly.
    """
    if inside.dtype == outside.dtype == np.int32:
        return np.subtract(outside, inside, dtype=np.int64)
    if not inside.dtype == outside.dtype == float:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        gains: Array = outside - inside
        is_rounded = (gains + inside != outside) | (outside - gains != inside)
        np.nextafter(gains, -np.inf * wrong, out=gains, where=is_rounded)
    return gains if np.isfinite(gains).all() else None


def check_grid_needs(offsets: Sequence[Shape], ranks: Array) -> None:
    """Check that no cell requires a cell of higher rank.

    The cells up to any rank then form a closure.
    """
    for offset in (offset for offset in offsets if fits(ranks.shape, offset)):
        here, there = windows(ranks.shape, offset)
        lacking = ranks[here] < ranks[there]
        corner = [part.start for part in here]
        forbid(
            lacking,
            lambda cell, at=(lacking.shape, corner, offset): (  # type: ignore[misc]
                f"cell {tuple(np.add(cell_at(at[0], cell), at[1]).tolist())} is chosen without "
                f"the one at {at[2]} from it"
            ),
        )


def check_grid_moves(shape: Shape, offsets: Sequence[Shape], tails: Array, heads: Array) -> None:
    """Check that each flat cell in ``heads`` lies at one of the offsets from its tail."""
    offsets = [offset for offset in offsets if fits(shape, offset)]
    # In a grid twice as large, no two offsets have the same flat offset.
    roomy = tuple(2 * length for length in shape)
    starts, ends = (
        np.ravel_multi_index(np.unravel_index(c, shape), roomy) if len(c) else c
        for c in (tails, heads)
    )
    forbid(
        ~np.isin(ends - starts, [flat_offset(roomy, offset) for offset in offsets]),
        lambda move: f"the proof moves weight from {cell_at(shape, tails[move])} by no offset",
    )
