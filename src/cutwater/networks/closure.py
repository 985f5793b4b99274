"""Heaviest closures, and heaviest independent sets of bipartite graphs, as minimum cuts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.errors import UnboundedError
from cutwater.kernels.layouts import SINK, SOURCE
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.networks.amounts import (
    Amounts,
    Number,
    concatenate,
    infinities,
    number_text,
    on_one_scale,
)
from cutwater.networks.arguments import read_arcs, read_vector
from cutwater.networks.graph import Graph
from cutwater.networks.labels import in_node_order, is_frame
from cutwater.networks.matrices import read_biadjacency
from cutwater.networks.solution import Solution, solve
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
    tails, heads, _ = read_arcs(tails, heads, len(amounts.values))
    solution = solve(*closure_network(amounts, tails, heads), "auto")
    exact = amounts.positive_part().total() - solution.value
    return Closure(amounts.number(exact), exact, amounts, len(tails), solution)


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
    is_left = np.arange(lefts + rights) < lefts
    solution = solve(
        *independent_set_network(weights, is_left, rows, cols + np.int32(lefts)), "auto"
    )
    exact = weights.total() - solution.value
    return IndependentSet(weights.number(exact), exact, weights, len(rows), solution, lefts)


def _side_weights(given: object, nodes: Sequence[Hashable], what: str, node: str) -> Amounts:
    weights = 1 if given is None else in_node_order(given, nodes, what)
    return read_vector(weights, len(nodes), what, f"the weight of {node} {{}}")


def forbid_infinite_gain(weights: Amounts, name: Callable[[int], object]) -> None:
    if weights.infinite is not None and weights.is_infinite().any():
        culprit = name(int(np.argmax(weights.is_infinite())))
        raise UnboundedError(
            f"the weight of {culprit} is infinite, so there is no finite answer", [culprit]
        )


def closure_network(weights: Amounts, tails: Array, heads: Array) -> tuple[Graph, Amounts]:
    """The given arcs, made infinite, and then one arc for each node (Picard).

    A gain comes from the source and a cost goes to the sink, which are the last two nodes.
    """
    count = len(weights.values)
    require_at_most(len(tails) + count, MAX_ARCS, "arcs")
    nodes, gains = np.arange(count, dtype=np.int32), weights.values > 0
    role = np.zeros(count + 2, np.uint8)
    role[count:] = SOURCE, SINK
    graph = Graph(
        np.concatenate((tails, np.where(gains, np.int32(count), nodes))),
        np.concatenate((heads, np.where(gains, nodes, np.int32(count + 1)))),
        role,
    )
    infinite = None if weights.infinite is None else np.abs(weights.infinite)
    sizes = replace(weights, values=np.abs(weights.values), infinite=infinite)
    return graph, concatenate(infinities(len(tails)), sizes)


def independent_set_network(
    weights: Amounts, is_left: Array, lefts: Array, rights: Array
) -> tuple[Graph, Amounts]:
    """Choosing a left node requires giving up its neighbours, at the cost of their weights."""
    signed = replace(weights, values=np.where(is_left, weights.values, -weights.values))
    return closure_network(signed, lefts, rights)


def _side_name(node: int, lefts: int) -> str:
    return f"row {node}" if node < lefts else f"column {node - lefts}"


@dataclass(frozen=True, eq=False, repr=False)
class _Selection(Result):
    value: Number
    _exact: Fraction
    _weights: Amounts
    _arc_count: int
    _solution: Solution

    def _evidence(self) -> tuple[Array, int, tuple[Array, Array], Fraction, Array]:
        """The weights, their denominator, the arcs, the claimed value and the arcs' flows."""
        own, graph = slice(self._arc_count), self._solution.graph
        (weights, flows), denominator = on_one_scale(self._weights, self._solution.flows[own])
        value = self._weights.unrounded(self.value, self._exact)
        return weights, denominator, (graph.tails[own], graph.heads[own]), value, flows

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of value {number_text(self.value)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Closure(_Selection):
    """A heaviest closure."""

    @lazy
    def members(self) -> Array:
        """True for each chosen node."""
        return frozen(self._solution.smallest_side[:-2])

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the members are closed and a flow proves them best."""
        weights, denominator, arcs, value, flows = self._evidence()
        forbidden = self._weights.is_infinite(-1)
        check_closure(weights, forbidden, denominator, arcs, value, self.members, flows)


@dataclass(frozen=True, eq=False, repr=False)
class IndependentSet(_Selection):
    """A heaviest independent set."""

    _lefts: int

    @lazy
    def left(self) -> Array:
        """True for each chosen row."""
        return frozen(self._solution.smallest_side[: self._lefts])

    @lazy
    def right(self) -> Array:
        """True for each chosen column."""
        given_up = self._solution.smallest_side[self._lefts : -2]
        return frozen(~given_up & (self._weights.values[self._lefts :] > 0))

    def verify(self) -> None:
        """Raise ``VerificationError`` unless the set is independent and a flow proves it best."""
        weights, denominator, edges, value, flows = self._evidence()
        chosen = np.concatenate((self.left, self.right))
        check_independent_set(
            weights,
            denominator,
            edges,
            value,
            chosen,
            flows,
            lambda node: _side_name(node, self._lefts),
        )
