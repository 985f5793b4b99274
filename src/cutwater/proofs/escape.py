"""Checks that routes obey every rule in order, and that a bottleneck lets no more out."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import exact_sum
from cutwater.errors import VerificationError
from cutwater.proofs.faults import cell_name, forbid
from cutwater.results import Array


class EscapeProblem(NamedTuple):
    heights: Array
    occupied: Array
    exits: Array | None  # None stands for the rim.
    jump: Fraction
    metric: str
    base: int  # What messages call the first row, column and route.

    def name(self, cell: int) -> str:
        return cell_name(cell, self.heights.shape[1], self.base)

    def widths(self) -> list[int]:
        """How many columns a jump can cross, for each number of rows that it can cross."""
        rows, cols = self.heights.shape
        jump = min(self.jump, rows + cols)
        downs = range(min(math.floor(jump) + 1, rows))
        if self.metric == "euclidean":
            return [math.isqrt(math.floor(jump**2 - down**2)) for down in downs]
        return [math.floor(jump - (down if self.metric == "manhattan" else 0)) for down in downs]

    def way_out(self) -> Array:
        if self.exits is not None:
            return self.exits
        rows, cols = self.heights.shape
        to_edge = [np.minimum(np.arange(1, n + 1), np.arange(n, 0, -1)) for n in (rows, cols)]
        jump = min(math.floor(self.jump), rows + cols)
        near: Array = (to_edge[0] <= jump)[:, None] | (to_edge[1] <= jump)
        return near


def check_escape(
    problem: EscapeProblem,
    trapped: int | Fraction,
    staying: Array | None,
    steps: Array,
    lengths: Array,
    bottleneck: Array,
    enclosed: Array,
) -> None:
    """Check that the routes are legal, and that the bottleneck lets no more lizards escape.

    ``steps`` holds the flat cells of all routes end to end, and ``lengths`` has the number of cells
    in each route.
    """
    way_out = problem.way_out()
    left_behind = _walk_routes(problem, way_out, steps, lengths)
    forbid(
        left_behind != (left_behind if staying is None else staying.ravel()),
        lambda cell: f"the routes and the list of who stays disagree about {problem.name(cell)}",
    )
    if trapped != left_behind.sum():
        raise VerificationError(
            f"the value is given as {trapped}, but the routes leave {left_behind.sum()} behind"
        )
    bound = _most_that_escape(problem, way_out, bottleneck, enclosed)
    if bound != len(lengths):
        raise VerificationError(
            f"legal but not proved best: {len(lengths)} escape, and the proof allows up to {bound}"
        )


def _walk_routes(problem: EscapeProblem, way_out: Array, steps: Array, lengths: Array) -> Array:
    """Check the routes, in order, against every rule. Returns a mask of the lizards that stay."""
    heights, occupied, name = problem.heights.ravel(), problem.occupied.ravel(), problem.name
    forbid(lengths == 0, lambda index: f"route {index + problem.base} is empty")
    route = np.repeat(np.arange(len(lengths)), lengths)
    ends = np.cumsum(lengths) - 1
    starts = ends - lengths + 1

    def fault(step: int, what: str) -> str:
        return f"route {route[step] + problem.base}: {what}"

    first = steps[starts]
    leaves_at = np.where(occupied, len(lengths), -1)
    np.minimum.at(leaves_at, first, route[starts])
    forbid(
        leaves_at[first] != route[starts],
        lambda index: fault(starts[index], f"no lizard stands on {name(first[index])}"),
    )
    rows, cols = divmod(steps, problem.heights.shape[1])
    widths = np.array([*problem.widths(), -1])
    too_long = np.abs(np.diff(cols)) > widths[np.minimum(np.abs(np.diff(rows)), len(widths) - 1)]
    forbid(
        too_long & (np.diff(route) == 0),
        lambda step: fault(
            step, f"the jump from {name(steps[step])} to {name(steps[step + 1])} is too long"
        ),
    )
    forbid(
        (np.diff(steps) == 0) & (np.diff(route) == 0),
        lambda step: fault(step, f"{name(steps[step])} is listed twice running"),
    )
    forbid(
        ~way_out.ravel()[steps[ends]],
        lambda index: fault(ends[index], f"there is no way out from {name(steps[ends[index]])}"),
    )
    forbid(
        leaves_at[steps] > route,
        lambda step: fault(step, f"another lizard still stands on {name(steps[step])}"),
    )

    def gone(cell: int) -> str:
        step = np.flatnonzero(steps == cell)[int(heights[cell])]
        return fault(step, f"the pillar at {name(cell)} is gone")

    forbid(np.bincount(steps, minlength=len(heights)) > heights, gone)
    never_moves: Array = leaves_at == len(lengths)
    return never_moves


def _most_that_escape(
    problem: EscapeProblem, way_out: Array, bottleneck: Array, enclosed: Array
) -> int:
    """Check that the bottleneck seals the enclosure, and return its bound on the escapes.

    A bottleneck pillar lets one lizard pass for each unit of its height. Every lizard outside both
    the enclosure and the bottleneck counts as escaping.
    """
    name, pillars = problem.name, problem.heights > 0
    unproved = "legal but not proved best"
    forbid(bottleneck & ~pillars, lambda cell: f"{unproved}: no pillar stands at {name(cell)}")
    forbid(
        enclosed & (bottleneck | ~pillars),
        lambda cell: f"{unproved}: {name(cell)} is enclosed but is no pillar inside the bottleneck",
    )
    forbid(
        enclosed & way_out,
        lambda cell: f"{unproved}: the enclosed pillar at {name(cell)} has a way out",
    )
    outside = pillars & ~enclosed & ~bottleneck
    forbid(
        outside & _in_range(enclosed, problem.widths()),
        lambda cell: f"{unproved}: a jump passes the bottleneck and lands on {name(cell)}",
    )
    return int(exact_sum(problem.heights[bottleneck])) + int((problem.occupied & outside).sum())


def _in_range(cells: Array, widths: list[int]) -> Array:
    """Every cell within one jump of ``cells``."""
    reached, widened, width = np.zeros_like(cells), cells.copy(), 0
    if not cells.any():
        return reached
    for down in reversed(range(len(widths))):
        while width < min(widths[down], cells.shape[1]):
            width += 1
            widened[:, width:] |= cells[:, :-width]
            widened[:, :-width] |= cells[:, width:]
        reached[down:] |= widened[: len(cells) - down]
        reached[: len(cells) - down] |= widened[down:]
    return reached
