"""Heaviest independent sets of bipartite graphs, as closures."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, cast, overload

import numpy as np

from cutwater.engine import solution
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.exact.claims import given
from cutwater.exact.combining import concatenate
from cutwater.inputs.labels import require_along
from cutwater.inputs.numbers import forbid_infinite_gain
from cutwater.model.bipartite import Side, arcs_between, read_bipartite
from cutwater.model.graphs import forbid_graph_options, is_graph, read_node_weights
from cutwater.model.nodes import Nodes
from cutwater.proofs.handed import claimed_value
from cutwater.proofs.selection import check_independent_set
from cutwater.results import Array, Marks, Result, lazy

if TYPE_CHECKING:
    from cutwater.model.graphs import Graph


@overload
def max_independent_set(  # type: ignore[overload-overlap]
    biadjacency: Graph, *, weight: Hashable = None, ignore: object = ()
) -> IndependentSet[frozenset[Any]]: ...
@overload
def max_independent_set(  # type: ignore[overload-overlap]
    biadjacency: Sequence[tuple[str, str]],
    left_weights: object = None,
    right_weights: object = None,
) -> IndependentSet[frozenset[Any]]: ...
@overload
def max_independent_set(
    biadjacency: object, left_weights: object = None, right_weights: object = None
) -> IndependentSet[Array]: ...
@overload
def max_independent_set(
    *, pairs: object, left_weights: object = None, right_weights: object = None
) -> IndependentSet[frozenset[Any]]: ...
def max_independent_set(
    biadjacency: Any = None,
    left_weights: object = None,
    right_weights: object = None,
    *,
    pairs: object = None,
    weight: Hashable = None,
    ignore: object = (),
) -> IndependentSet[Any]:
    """Find the heaviest set of nodes in a bipartite graph such that no edge joins two of them.

    - ``biadjacency``, ``pairs``, ``ignore``: the graph, as for ``max_matching``.
    - ``left_weights``, ``right_weights``: the weights of the nodes on each side, which are 1 by
      default. With a matrix, give a list or one number for all. With a table of pairs, give a
      mapping, a Series, a table of ``(name, weight)`` or one number for all.
    - ``weight``: for a NetworkX graph, the node attribute that holds the weights. By default this
      is ``"weight"``, and every node weighs 1 if none has that attribute.

    A node that weighs 0 or less is never chosen.

    Returns an ``IndependentSet``.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` for a weight of plus infinity.

    Time: usually near linear. The worst case is O(n^2 m) for n nodes and m edges.

    >>> best = max_independent_set([[1, 1], [1, 0]], [1, 5], [3, 3])
    >>> best.value, best.left.tolist(), best.right.tolist()
    (8, [False, True], [False, True])
    >>> best = max_independent_set(pairs=[("ann", "cy"), ("bo", "cy")], right_weights={"cy": 3})
    >>> best.value, sorted(best.left), sorted(best.right)
    (3, [], ['cy'])
    """
    attribute = "weight" if weight is None else weight
    left, right = read_bipartite(biadjacency, pairs, ignore, attribute)
    if is_graph(biadjacency):
        if left_weights is not None or right_weights is not None:
            raise InputError(
                "a graph holds its own weights: in place of left_weights and right_weights, set "
                "the attribute 'weight' of its nodes"
            )
        is_weighted = weight is not None or any(attribute in n for n in biadjacency.nodes.values())
        left_weights, right_weights = (
            read_node_weights(biadjacency, side.nodes, attribute) if is_weighted else None
            for side in (left, right)
        )
    else:
        forbid_graph_options(ignore, weight)
        require_along(biadjacency, 0, "biadjacency", left_weights, "left_weights")
        require_along(biadjacency, 1, "biadjacency", right_weights, "right_weights")
    left, on_left = _weighted(left, left_weights, "left_weights")
    right, on_right = _weighted(right, right_weights, "right_weights")
    weights, lefts = concatenate(on_left, on_right), left.nodes.count
    forbid_infinite_gain(weights, lambda node: _name(left, right, node))
    weights = weights.positive_part()
    # Start from all the columns. Taking a row means giving up those that it is joined to.
    signed = replace(weights, values=np.r_[weights.values[:lefts], -weights.values[lefts:]])
    best = solution.max_closure(arcs_between(left, right), signed, "auto")
    exact = weights[lefts:].total() + best.value
    return IndependentSet(weights.number(exact), exact, weights, left, right, best)


def _weighted(side: Side, given: object, what: str) -> tuple[Side, Amounts]:
    """Read the weights of one side. Also returns the side, as weights by name may add nodes."""
    nodes, given = side.nodes, 1 if given is None else given
    if nodes.names is not None and not isinstance(given, Amounts) and np.iterable(given):
        named = Nodes.keys_of(given, what)
        side = Side(named, named.numbers_of(nodes.names, what)[side.ends])
    elif side.labels is not None:
        return side, Nodes.labelled(side.labels, nodes.count, "biadjacency", nodes.noun).read(
            given, what, "weight"
        )
    return side, side.nodes.read(given, what, "weight")


def _name(left: Side, right: Side, node: int) -> Any:
    nodes, node = (
        (left.nodes, node) if node < left.nodes.count else (right.nodes, node - left.nodes.count)
    )
    return nodes.title(node) if nodes.names is None else nodes.name(node)


@dataclass(frozen=True, eq=False, repr=False)
class IndependentSet(Result, Generic[Marks]):
    """A heaviest independent set, as ``max_independent_set`` returns.

    ``left`` and ``right`` are the chosen nodes, and ``value`` is their total weight.

    >>> best = max_independent_set([[1, 1, 1]])
    >>> best.value, best.left.tolist(), best.right.tolist()
    (3, [False], [True, True, True])
    """

    value: Number
    """The total weight of the chosen nodes."""
    _exact: Fraction
    _weights: Amounts
    _left: Side
    _right: Side
    _solution: solution.ClosureSolution

    @lazy
    def left(self) -> Marks:
        """The chosen left nodes.

        This is a boolean array with an item for each row, or a frozenset of names if the nodes have
        names.
        """
        chosen = self._solution.members[: self._left.nodes.count].copy()
        return cast(Marks, self._left.nodes.marked(chosen))

    @lazy
    def right(self) -> Marks:
        """The chosen right nodes.

        This is a boolean array with an item for each column, or a frozenset of names if the nodes
        have names.
        """
        given_up = self._solution.members[self._left.nodes.count :]
        chosen = ~given_up & (self._weights.values[self._left.nodes.count :] > 0)
        return cast(Marks, self._right.nodes.marked(chosen))

    def verify(self) -> None:
        """Check that no edge joins two chosen nodes, and that a flow proves no such set heavier.

        Raises ``VerificationError`` if the check fails.
        """
        left, right, moves = self._left, self._right, self._solution.moves
        chosen = (
            left.nodes.claimed_marks(self.left, "left"),
            right.nodes.claimed_marks(self.right, "right"),
        )
        check_independent_set(
            given(self._weights),
            arcs_between(left, right)[:2],
            claimed_value(self.value, self._exact),
            np.concatenate(chosen),
            moves.indices,
            moves.amounts,
            lambda node: str(_name(left, right, node)),
        )

    def __repr__(self) -> str:
        return f"<IndependentSet of value {number_text(self.value)}>"
