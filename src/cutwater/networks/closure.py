"""Heaviest closures, and heaviest independent sets of bipartite graphs, as minimum cuts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.engine import solution
from cutwater.engine.arc_list import ArcList
from cutwater.exact.amounts import (
    Amounts,
    Number,
    concatenate,
    number_text,
)
from cutwater.exact.arguments import forbid_infinite_gain, read_arcs, read_vector
from cutwater.exact.claims import given
from cutwater.exact.labels import in_node_order, is_frame
from cutwater.networks.matrices import read_biadjacency
from cutwater.proofs.selection import check_closure, check_independent_set
from cutwater.results import Array, Result, frozen, lazy


def max_closure(weights: object, tails: object, heads: object) -> Closure:
    """The heaviest set of nodes in which choosing ``tails[i]`` requires ``heads[i]``.

    Among sets that tie, it is the smallest. A weight of minus infinity forbids its node.

    >>> best = max_closure([5, -2, -9, 1], tails=[0, 3], heads=[1, 2])
    >>> best.value, best.members.tolist()
    (3, [True, True, False, False])
    """
    weights = in_node_order(weights, None, "weights")
    amounts = read_vector(weights, None, "weights", "the weight of node {}")
    forbid_infinite_gain(amounts, lambda node: node)
    tails, heads, nodes = read_arcs(tails, heads, len(amounts.values))
    arcs = ArcList(tails, heads, np.zeros(nodes, np.uint8))
    best = solution.max_closure(arcs, amounts, "auto")
    return Closure(amounts.number(best.value), best.value, amounts, arcs, best)


def max_independent_set(
    biadjacency: Any, left_weights: object = None, right_weights: object = None
) -> IndependentSet:
    """The heaviest set of rows and columns of which no two are joined by an edge.

    Edges are as for ``max_matching``. Weights default to 1, and a row or column that weighs 0
    or less is never chosen.

    >>> best = max_independent_set([[1, 1], [1, 0]], [1, 5], [3, 3])
    >>> best.value, best.left.tolist(), best.right.tolist()
    (8, [False, True], [False, True])
    """
    (lefts, rights), rows, cols, _ = read_biadjacency(biadjacency)
    row_names, col_names = (
        biadjacency.axes if is_frame(biadjacency) else (range(lefts), range(rights))
    )
    weights = concatenate(
        _side_weights(left_weights, row_names, "left_weights", "row"),
        _side_weights(right_weights, col_names, "right_weights", "column"),
    )
    forbid_infinite_gain(weights, lambda node: _side_name(node, lefts))
    weights = weights.positive_part()
    # Start from all the columns. Taking a row means giving up those that it is joined to.
    signed = replace(weights, values=np.r_[weights.values[:lefts], -weights.values[lefts:]])
    edges = ArcList(rows, cols + np.int32(lefts), np.zeros(lefts + rights, np.uint8))
    best = solution.max_closure(edges, signed, "auto")
    exact = weights[lefts:].total() + best.value
    return IndependentSet(weights.number(exact), exact, weights, edges, best, lefts)


def _side_weights(listed: object, nodes: Sequence[Hashable], what: str, node: str) -> Amounts:
    weights = 1 if listed is None else in_node_order(listed, nodes, what)
    return read_vector(weights, len(nodes), what, f"the weight of {node} {{}}")


def _side_name(node: int, lefts: int) -> str:
    return f"row {node}" if node < lefts else f"column {node - lefts}"


@dataclass(frozen=True, eq=False, repr=False)
class _Selection(Result):
    value: Number
    _exact: Fraction
    _weights: Amounts
    _arcs: ArcList
    _solution: solution.ClosureSolution

    def _claimed_value(self) -> Fraction:
        return self._weights.unrounded(self.value, self._exact)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of value {number_text(self.value)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Closure(_Selection):
    """A heaviest closure."""

    @lazy
    def members(self) -> Array:
        """True for each chosen node."""
        return frozen(self._solution.members.copy())

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the members are closed and a flow proves them best."""
        moves = self._solution.moves
        check_closure(
            given(self._weights),
            self._weights.is_infinite(-1),
            self._arcs[:2],
            self._claimed_value(),
            self.members,
            moves.indices,
            moves.amounts,
        )


@dataclass(frozen=True, eq=False, repr=False)
class IndependentSet(_Selection):
    """A heaviest independent set."""

    _lefts: int

    @lazy
    def left(self) -> Array:
        """True for each chosen row."""
        return frozen(self._solution.members[: self._lefts].copy())

    @lazy
    def right(self) -> Array:
        """True for each chosen column."""
        given_up = self._solution.members[self._lefts :]
        return frozen(~given_up & (self._weights.values[self._lefts :] > 0))

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the set is independent and a flow proves it best."""
        moves = self._solution.moves
        check_independent_set(
            given(self._weights),
            self._arcs[:2],
            self._claimed_value(),
            np.concatenate((self.left, self.right)),
            moves.indices,
            moves.amounts,
            lambda node: _side_name(node, self._lefts),
        )
