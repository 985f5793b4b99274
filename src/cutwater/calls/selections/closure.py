"""Heaviest closures, of nodes joined by arcs or of a grid's cells joined by offsets."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast, overload

from cutwater.calls.selections.needs import Needs, read_graph_of_needs, read_needs
from cutwater.choices import SIDES, Side, require_choice
from cutwater.engine import solution
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.exact.claims import given
from cutwater.inputs.numbers import forbid_infinite_gain
from cutwater.model.graphs import forbid_graph_options, is_graph
from cutwater.proofs.handed import claimed_value
from cutwater.proofs.selection import check_closure_value
from cutwater.results import Array, Marks, Result, lazy

if TYPE_CHECKING:
    from cutwater.model.graphs import Graph


@overload
def max_closure(  # type: ignore[overload-overlap]
    weights: Graph, *, side: Side = "smallest", weight: Hashable = None, ignore: object = ()
) -> Closure[frozenset[Any]]: ...
@overload
def max_closure(  # type: ignore[overload-overlap]
    weights: Mapping[Any, object], tails: object, heads: object, *, side: Side = "smallest"
) -> Closure[frozenset[Any]]: ...
@overload
def max_closure(weights: object, *, requires: object, side: Side = "smallest") -> Closure[Any]: ...
@overload
def max_closure(
    weights: object,
    tails: object = None,
    heads: object = None,
    *,
    offsets: object = None,
    side: Side = "smallest",
) -> Closure[Array]: ...
def max_closure(
    weights: object,
    tails: object = None,
    heads: object = None,
    *,
    requires: object = None,
    offsets: object = None,
    side: Side = "smallest",
    weight: Hashable = None,
    ignore: object = (),
) -> Closure[Any]:
    """Choose the heaviest set of nodes, where choosing a node may require choosing others.

    A set that contains everything its members require is called a closure. For example, a
    profitable project may require a costly tool, and a block of ore requires the blocks above it.

    - ``weights``: the weight of each node, as a list or an array. For nodes with names, give a
      mapping, a Series or a table of ``(name, weight)``. A weight of minus infinity forbids its
      node.
    - ``tails``, ``heads``: the requirements. Choosing ``tails[i]`` requires ``heads[i]``.
    - ``requires``: the requirements as one table of ``(node, required node)`` or as a directed
      NetworkX graph, in place of ``tails`` and ``heads``.
    - ``offsets``: the requirements on a grid, in place of ``tails`` and ``heads``. ``weights`` is
      then an array with the grid's shape. Choosing the cell p requires the cell ``p + offset`` for
      each offset, if that cell lies in the grid.
    - ``side``: whether to return the ``"smallest"`` or the ``"largest"`` set if several are best.

    ``weights`` may instead be a directed NetworkX graph, in which an arc from u to v means that u
    requires v. Two more arguments then apply:

    - ``weight``: the node attribute that holds the weights. The default is ``"weight"``.
    - ``ignore``: the attributes to disregard. Any other attribute that holds numbers is refused.

    Returns a ``Closure``.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` for a weight of plus infinity.

    Time: usually near linear. The worst case is O(n^2 m) for n nodes and m requirements.

    >>> best = max_closure([5, -2, -9, 1], tails=[0, 3], heads=[1, 2])
    >>> best.value, best.members.tolist()
    (3, [True, True, False, False])
    >>> sorted(max_closure({"app": 5, "db": -2, "ads": -1}, requires=[("app", "db")]).members)
    ['app', 'db']
    >>> max_closure([[0, 4, 0], [-1, -1, -1]], offsets=[(1, -1), (1, 0), (1, 1)]).members.tolist()
    [[False, True, False], [True, True, True]]
    """
    require_choice(side, SIDES, "side")
    if not is_graph(weights):
        forbid_graph_options(ignore, weight)
        needs = read_needs(tails, heads, requires, offsets, weights=weights)
        amounts = needs.read(weights, "weights", "weight")
    elif all(part is None for part in (tails, heads, requires, offsets)):
        needs, amounts = read_graph_of_needs(
            weights, "weight" if weight is None else weight, ignore
        )
    else:
        raise InputError("a graph holds its own arcs: leave out tails, heads, requires and offsets")
    forbid_infinite_gain(amounts, needs.name)
    amounts = amounts.arranged(needs.spread)
    best = solution.max_closure(needs.topology(), amounts, "auto")
    return Closure(amounts.number(best.value), side, amounts, needs, best)


@dataclass(frozen=True, eq=False, repr=False)
class Closure(Result, Generic[Marks]):
    """A heaviest closure, as ``max_closure`` returns.

    ``members`` are the chosen nodes, and ``value`` is their total weight. ``side`` says which of
    the best closures this is.

    >>> best = max_closure([5, -2], tails=[0], heads=[1])
    >>> best.value, best.members.tolist()
    (3, [True, True])
    """

    value: Number
    """The total weight of the chosen nodes."""
    side: Side
    """Whether this is the ``"smallest"`` or the ``"largest"`` of the best closures."""
    _weights: Amounts
    _needs: Needs
    _solution: solution.ClosureSolution

    @lazy
    def members(self) -> Marks:
        """The chosen nodes.

        This is a boolean array with the shape of the weights, or a frozenset of names if the nodes
        have names.
        """
        best, needs = self._solution, self._needs
        chosen = needs.own(best.members if self.side == "smallest" else best.most_members)
        return cast(Marks, needs.marked(chosen.copy()))

    def verify(self) -> None:
        """Check that ``members`` meets every requirement, and that a flow proves it heaviest.

        Raises ``VerificationError`` if the check fails.
        """
        value = claimed_value(self.value, self._solution.value)
        needs, moves = self._needs, self._solution.moves
        weights = self._weights.arranged(needs.own).ravel()
        members = needs.claimed_marks(self.members, "members")
        needs.check_order(~members)
        moved = *needs.checked_ends(*moves[:3]), moves.amounts
        forbidden, members = weights.is_infinite(-1), members.ravel()
        check_closure_value(given(weights), forbidden, value, members, *moved)

    def __repr__(self) -> str:
        return f"<Closure of value {number_text(self.value)}>"
