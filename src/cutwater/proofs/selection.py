"""Checkers for matchings, independent sets and closures."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from cutwater.errors import VerificationError
from cutwater.proofs.arithmetic import (
    Array,
    forbid,
    require_tight,
    require_value,
    summable,
    total,
    totals_by,
)


def check_matching(
    rows: Array, cols: Array, size: int, pairs: Array, left_cover: Array, right_cover: Array
) -> None:
    """A cover holds an end of every pair, so no matching is larger than a cover."""
    for side, ends in zip(("row", "column"), pairs.T, strict=True):
        forbid(np.bincount(ends) > 1, lambda end, side=side: f"{side} {end} is matched twice")  # type: ignore[misc]
    mate = np.full(len(left_cover), -1, cols.dtype)
    mate[pairs[:, 0]] = pairs[:, 1]
    unjoined = mate >= 0
    unjoined[rows[mate[rows] == cols]] = False
    forbid(unjoined, lambda row: f"no edge joins row {row} to its mate, column {mate[row]}")
    require_value(Fraction(size), len(pairs), 1, "the pairs number")
    forbid(
        ~left_cover[rows] & ~right_cover[cols],
        lambda edge: f"legal but not proved best: edge ({rows[edge]}, {cols[edge]}) is uncovered",
    )
    require_tight(len(pairs), int(left_cover.sum() + right_cover.sum()))


def independent_bound(
    weights: Array, ones: Array, others: Array, amounts: Array, name: Callable[[int], str]
) -> int:
    """A bound on the weight of any independent set, from amounts charged to joined pairs.

    Each amount is charged to both ends, within their weights. One end must stay out of the
    set, so the amount is lost.
    """
    forbid(
        amounts < 0,
        lambda pair: f"the proof charges {name(ones[pair])} and {name(others[pair])} below zero",
    )
    charged = totals_by(ones, amounts, len(weights)) + totals_by(others, amounts, len(weights))
    usable = np.maximum(weights, 0)
    forbid(
        charged > usable,
        lambda node: f"legal but not proved best: the proof overcharges {name(node)}",
    )
    return total(usable) - total(amounts)


def check_independent_set(
    weights: Array,
    denominator: int,
    edges: tuple[Array, Array],
    value: Fraction,
    chosen: Array,
    amounts: Array,
    name: Callable[[int], str],
) -> None:
    ones, others = edges
    forbid(
        chosen[ones] & chosen[others],
        lambda edge: f"{name(ones[edge])} and {name(others[edge])} are joined, yet both are chosen",
    )
    forbid(chosen & (weights <= 0), lambda node: f"{name(node)} is chosen but weighs nothing")
    reached = total(weights[chosen])
    require_value(value, reached, denominator, "the chosen nodes weigh")
    used = np.flatnonzero(amounts)
    bound = independent_bound(weights, ones[used], others[used], amounts[used], name)
    require_tight(reached, bound, denominator)


def check_closure(
    weights: Array,
    forbidden: Array,
    denominator: int,
    arcs: tuple[Array, Array],
    value: Fraction,
    members: Array,
    flows: Array,
) -> None:
    """Moving weight from a tail to its head cannot lower the weight of any closure."""
    tails, heads = arcs
    forbid(members & forbidden, lambda node: f"node {node} is chosen but weighs minus infinity")
    forbid(
        members[tails] & ~members[heads],
        lambda arc: f"node {tails[arc]} is chosen without node {heads[arc]}, which it requires",
    )
    reached = total(weights[members])
    require_value(value, reached, denominator, "the members weigh")
    if (flows < 0).any():
        raise VerificationError("the proof moves weight against an arc")
    used = np.flatnonzero(flows)
    gained = totals_by(heads[used], flows[used], len(weights))
    lost = totals_by(tails[used], flows[used], len(weights))
    moved = summable(weights) + gained - lost
    require_tight(reached, total(moved[(moved > 0) & ~forbidden]), denominator)
