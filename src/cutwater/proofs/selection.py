"""Checkers for matchings, independent sets and closures."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.errors import VerificationError
from cutwater.proofs.faults import forbid, require_tight, require_value
from cutwater.results import Array


def check_matching(
    rows: Array, cols: Array, size: int, pairs: Array, left_cover: Array, right_cover: Array
) -> None:
    """Check that ``pairs`` is a matching, and that a vertex cover of the same size exists.

    A cover holds an end of every pair, so no matching is larger than any cover.
    """
    for side, ends in zip(("row", "column"), pairs.T, strict=True):
        forbid(np.bincount(ends) > 1, lambda end, side=side: f"{side} {end} is matched twice")  # type: ignore[misc]
    mate = np.full(len(left_cover), -1, cols.dtype)
    mate[pairs[:, 0]] = pairs[:, 1]
    unjoined = mate >= 0
    unjoined[rows[mate[rows] == cols]] = False
    forbid(unjoined, lambda row: f"no edge joins row {row} to its mate, column {mate[row]}")
    require_value(Fraction(size), len(pairs), "the pairs number")
    forbid(
        ~left_cover[rows] & ~right_cover[cols],
        lambda edge: f"legal but not proved best: edge ({rows[edge]}, {cols[edge]}) is uncovered",
    )
    require_tight(len(pairs), int(left_cover.sum() + right_cover.sum()))


def independent_bound(
    weights: Given, ones: Array, others: Array, amounts: Claimed, name: Callable[[int], str]
) -> Fraction:
    """A bound on the weight of any independent set, from amounts charged to joined pairs.

    Each amount is charged to both ends. One end must stay out of the set, so the amount is lost,
    except for what a node is charged beyond its weight.
    """
    forbid(
        amounts.compare() < 0,
        lambda pair: f"the proof charges {name(ones[pair])} and {name(others[pair])} below zero",
    )
    if weights.values.min(initial=0) < 0:
        weights = weights._replace(values=np.maximum(weights.values, 0))
    charged = amounts.totals_at_both(ones, others, len(weights.values))
    over = charged.compare(weights) > 0
    return weights.total() - weights.total(over) + charged.total(over) - amounts.total()


def check_independent_set(
    weights: Given,
    edges: tuple[Array, Array],
    value: Fraction,
    chosen: Array,
    charged: Array,
    amounts: Claimed,
    name: Callable[[int], str],
) -> None:
    """Check that the ``chosen`` nodes are independent, weigh ``value``, and are proved best.

    ``charged`` holds the index of the edge for each of the ``amounts``: see ``independent_bound``.
    """
    ones, others = edges
    forbid(
        chosen[ones] & chosen[others],
        lambda edge: f"{name(ones[edge])} and {name(others[edge])} are joined, yet both are chosen",
    )
    forbid(
        chosen & (weights.values <= 0), lambda node: f"{name(node)} is chosen but weighs nothing"
    )
    reached = weights.total(chosen)
    require_value(value, reached, "the chosen nodes weigh")
    require_tight(
        reached, independent_bound(weights, ones[charged], others[charged], amounts, name)
    )


def check_needs(arcs: tuple[Array, Array], ranks: Array, title: Callable[[int], str]) -> None:
    """Check that no node requires a node of higher rank.

    The nodes up to any rank then form a closure.
    """
    tails, heads = arcs
    forbid(
        ranks[tails] < ranks[heads],
        lambda arc: f"{title(tails[arc])} is chosen without {title(heads[arc])}, which it requires",
    )


def check_closure_value(
    weights: Given,
    forbidden: Array,
    value: Fraction,
    members: Array,
    tails: Array,
    heads: Array,
    flows: Claimed,
) -> None:
    """Check that the ``members`` weigh ``value``, and that no closure weighs more.

    ``flows`` move weight from nodes to nodes that they require, which lowers the weight of no
    closure. So the positive weights that are left add up to an upper bound.
    """
    forbid(members & forbidden, lambda node: f"node {node} is chosen but weighs minus infinity")
    reached = weights.total(members)
    require_value(value, reached, "the members weigh")
    if (flows.compare() < 0).any():
        raise VerificationError("the proof moves weight against an arc")
    lost = flows.totals_by(tails, len(members)) + -flows.totals_by(heads, len(members))
    still_heavy = (lost.compare(weights) < 0) & ~forbidden
    require_tight(reached, weights.total(still_heavy) - lost.total(still_heavy))
