"""``Arcs``: the validated, private arrays that a ``Network`` holds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, shortened, shown
from cutwater.exact.amounts import Amounts, Number, infinities, no_amounts
from cutwater.exact.combining import common_kind, concatenate, in_common
from cutwater.inputs.labels import Labels
from cutwater.inputs.numbers import forbid_negative, read_vector
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.model.names import Names, lookalikes
from cutwater.model.nodes import Nodes
from cutwater.pictures.scenes import Floor
from cutwater.results import Array, frozen

Edge = tuple[Hashable, ...]


class Extras(NamedTuple):
    """What a graph or a table held beside its arcs.

    Costs or supplies may be among the numbers that were not read. The calls that need them then
    raise an error with the matching refusal.
    """

    unread: tuple[Hashable, ...] = ()  # Columns or attributes.
    refusal_of_costs: str | None = None
    refusal_of_supplies: str | None = None
    supplies: Mapping[Hashable, object] | None = None  # The attribute ``supply`` of each node.
    demands: Mapping[Hashable, object] | None = None  # The attribute ``demand``.


class Rows(NamedTuple):
    """A copy of the user's table, and the numbers read from each column that an edit may change."""

    table: Any
    read: Mapping[str, tuple[Hashable, Amounts]]  # By "capacities", "costs" and "lower".


_NO_EXTRAS, _NO_NODES, _NO_LIMITS = Extras(), np.empty(0, np.int32), no_amounts(int)


@dataclass(eq=False)
class Arcs:
    """The arcs of a network, with their capacities, bounds, costs and node names.

    A row is an edge as the user gave it. An undirected row becomes two consecutive arcs, forward
    and then backward, and ``per_row`` is then 2. The ``limited`` nodes are those with a capacity of
    their own, which is in ``limits``.
    """

    tails: Array
    heads: Array
    capacities: Amounts
    nodes: int
    names: Names | None = None
    edges: list[Edge] | None = None  # Each arc as a NetworkX edge, with its key if it has one.
    has_both_ways: bool = False  # Whether the NetworkX graph is undirected.
    edge_numbers: dict[Edge, int] = field(default_factory=dict)  # Filled when first needed.
    per_row: int = 1
    limited: Array = field(default_factory=_NO_NODES.view)  # Ascending nodes.
    limits: Amounts = _NO_LIMITS
    lower: Amounts | None = None  # None if all are zero.
    costs: Amounts | None = None
    # The capacities and lower bounds as they were given, if an infinite cost forbids some arc.
    stated: tuple[Amounts, Amounts | None] | None = None
    extras: Extras = _NO_EXTRAS
    labels: Labels | None = None  # Of the rows, if they have any.
    rows: Rows | None = None  # The user's DataFrame, if there was one.
    floor: Floor | None = None  # If this is the textbook network of a puzzle.
    lookalikes: Sequence[tuple[int, int]] = ()
    is_counted: bool = False  # Whether the user said how many nodes there are.

    @property
    def index(self) -> Nodes:
        return Nodes(self.nodes, self.names)

    @property
    def row_count(self) -> int:
        return len(self.tails) // self.per_row

    @property
    def node_names(self) -> Array:
        """The name of each node, or its number if the nodes have no names."""
        return np.arange(self.nodes) if self.names is None else self.names.listed

    @property
    def is_two_way(self) -> bool:
        """Whether the network is undirected: each arc has an opposite of the same capacity."""
        return self.per_row == 2 or self.has_both_ways

    @property
    def forbidden(self) -> Array | None:
        """A mask of the arcs whose cost is infinite, or None if there are none."""
        return None if self.stated is None or self.costs is None else self.costs.is_infinite()

    def allowed(self, arcs: Array) -> Array:
        """Drop the forbidden arcs from a list of arc numbers."""
        return arcs if self.forbidden is None else arcs[~self.forbidden[arcs]]

    def some_rows(self, rows: Array) -> Array | list[Edge]:
        """Row numbers as a result shows them: a read-only array, or a list of NetworkX edges."""
        return frozen(rows) if self.edges is None else [self.edges[row] for row in rows.tolist()]

    def edge_number(self, edge: Any) -> int | None:
        """The number of the arc for a NetworkX edge, or None if there is no such edge."""
        assert self.edges is not None
        if len(self.edge_numbers) < len(self.edges):
            self.edge_numbers.update(zip(self.edges, range(len(self.edges)), strict=True))
        try:
            return self.edge_numbers.get(tuple(edge) if isinstance(edge, list) else edge)
        except TypeError:  # It cannot be hashed.
            return None

    def opposites(self, some: Array) -> Array:
        """The arc that runs against each of these, in an undirected network."""
        if self.edges is None:
            return some ^ 1
        edges = map(self.edges.__getitem__, some.tolist())
        return np.array([self.edge_number((head, tail, *key)) for tail, head, *key in edges], int)

    def marked_rows(self, marks: Array) -> Array:
        """True for each row that has a marked arc and is not forbidden."""
        marks = marks[: len(self.tails)]
        marks = marks if self.forbidden is None else marks & ~self.forbidden
        return frozen(marks[:: self.per_row] | marks[self.per_row - 1 :: self.per_row])

    def require_no_push(self) -> None:
        """Refuse lower bounds and negative costs, which an undirected edge cannot have."""
        if self.lower is not None or (self.costs is not None and self.costs.extremes[0] < 0):
            raise InputError(
                "an undirected edge can have no lower bound and no negative cost, as it is not "
                "clear which way the flow should go: replace the edge with two directed arcs"
            )

    def undirected(self) -> Arcs:
        self.require_no_push()
        require_at_most(2 * len(self.tails), MAX_ARCS, "arcs, at two for each edge")
        tails = np.column_stack((self.tails, self.heads)).ravel()
        heads = np.column_stack((self.heads, self.tails)).ravel()
        capacities, costs = self.capacities.repeat(2), self.costs and self.costs.repeat(2)
        stated = self.stated and (self.stated[0].repeat(2), None)
        ends = replace(self, tails=tails, heads=heads, per_row=2)
        return replace(ends, capacities=capacities, costs=costs, stated=stated)

    def output_type(self, *others: Amounts) -> Amounts:
        """An empty ``Amounts`` of the number type in which flows are returned."""
        parts = self.capacities, self.lower, self.limits if len(self.limited) else None, *others
        return no_amounts(common_kind({part.kind for part in parts if part is not None}))

    def by_arc(self, numbers: Array) -> Array | dict[Edge, Number]:
        """A number for each arc or row, as a read-only array or a dict by NetworkX edge."""
        if self.edges is None:
            return frozen(numbers)
        return dict(zip(self.edges, numbers.tolist(), strict=True))

    def split_ends(self) -> tuple[Array, Array]:
        """The tails and heads after each node with a capacity is split in two.

        An arc of the node's capacity joins the halves. The first half keeps the node's number and
        its entering arcs. The second half and the joining arc are numbered after the network's own.
        """
        if not len(self.limited):
            return self.tails, self.heads
        tails = np.concatenate((self.second_halves(self.tails), self.limited))
        return tails, np.concatenate((self.heads, self.second_halves(self.limited)))

    def split_capacities(self) -> Amounts:
        return concatenate(self.capacities, self.limits) if len(self.limited) else self.capacities

    def second_halves(self, nodes: Array) -> Array:
        if not len(self.limited):
            return nodes
        halves = np.arange(self.nodes, dtype=np.int32)
        halves[self.limited] = np.arange(self.nodes, self.nodes + len(self.limited))
        return halves.take(nodes)

    def with_costs(
        self, lower: object, costs: object, name: Callable[[int], str] | None = None
    ) -> Arcs:
        """Add lower bounds and costs, and check the bounds.

        ``lower`` and ``costs`` are each None, one number for each arc, or one for all. ``name``
        describes an arc in errors.
        """
        if lower is None and costs is None:
            forbid_negative(self.capacities, name or self.title)
            return self
        count = len(self.tails)
        least = None if lower is None else read_vector(lower, count, "lower", "lower bound {}")
        prices = None if costs is None else read_vector(costs, count, "costs", "cost {}")
        if least is not None and least.infinite is not None:
            raise InputError(
                f"the lower bound of {self.title(np.argmax(least.infinite != 0))} is infinite: for "
                "unlimited flow backward, add an arc the other way, with the opposite cost"
            )
        if prices is not None and prices.infinite is not None and prices.is_infinite(-1).any():
            raise InputError(
                f"the cost of {self.title(np.argmax(prices.is_infinite(-1)))} is minus infinity: "
                "to force flow along it, give it a lower bound"
            )
        arcs = replace(self, lower=least if least and any(least.extremes) else None, costs=prices)
        arcs.require_room(name)
        return arcs.without_forbidden()

    def without_forbidden(self) -> Arcs:
        """Close each arc whose cost is infinite. It keeps its place, with both bounds at 0."""
        if self.costs is None or self.costs.infinite is None:
            return self
        closed = self.costs.is_infinite()
        if self.lower is not None:
            must_flow = closed & ((self.lower.values > 0) | (self.capacities.values < 0))
            if must_flow.any():
                raise InputError(
                    f"{self.title(np.argmax(must_flow))} has an infinite cost, which forbids it, "
                    "but its bounds force it to carry flow: give it a finite cost, or bounds "
                    "that allow a flow of 0"
                )
        capacities, lower = (
            bounds and bounds.arranged(lambda items: np.where(closed, 0, items))
            for bounds in (self.capacities, self.lower)
        )
        assert capacities is not None
        stated = self.capacities, self.lower
        return replace(self, capacities=capacities, lower=lower, stated=stated)

    def as_stated(self) -> Arcs:
        """Undo ``without_forbidden``: give the forbidden arcs their original bounds."""
        if self.stated is None:
            return self
        return replace(self, capacities=self.stated[0], lower=self.stated[1], stated=None)

    def require_room(self, name: Callable[[int], str] | None = None) -> None:
        """Refuse a capacity below its arc's lower bound, which is 0 by default."""
        if self.lower is None:
            return forbid_negative(self.capacities, name or self.title)
        capacities, lower = in_common([self.capacities, self.lower])
        faults = (lower.values > capacities.values) & ~capacities.is_infinite()
        if (faults := faults | capacities.is_infinite(-1)).any():
            arc = int(np.argmax(faults))
            raise InputError(
                f"the lower bound of {self.title(arc)} is {shortened(self.lower.text(arc))}, "
                f"which is above its capacity, {shortened(self.capacities.text(arc))}: reduce the "
                "lower bound, or raise the capacity"
            )

    def title(self, arc: Any) -> str:
        ends = (shown(self.name(nodes[arc])) for nodes in (self.tails, self.heads))
        return "the arc from {} to {}".format(*ends)

    def name(self, node: int) -> Any:
        return self.index.name(node)

    def with_limits(self, given: object) -> Arcs:
        """Add node capacities: one number for each node, or numbers by key for some."""
        if given is None:
            return self
        limits = self.index.read(given, "node_capacities", "capacity", infinities(self.nodes))
        return self.with_some_limits(np.arange(self.nodes, dtype=np.int32), limits)

    def with_some_limits(self, limited: Array, limits: Amounts) -> Arcs:
        forbid_negative(limits, lambda index: f"node {self.name(limited[index])!r}")
        finite = np.flatnonzero(~limits.is_infinite())
        finite = finite[np.argsort(limited[finite])]
        require_at_most(len(self.tails) + len(finite), MAX_ARCS, "arcs and node capacities")
        arcs = replace(self, limited=limited[finite], limits=limits[finite])
        arcs._require_forward_at_limits()
        return arcs

    def with_lookalikes(self) -> Arcs:
        assert self.names is not None
        return replace(self, lookalikes=lookalikes(self.names, self.tails, self.heads))

    def forbid_lookalikes(self, *named: Array) -> None:
        """Refuse two nearly equal node names, unless both nodes are among those ``named``."""
        nodes = {node for some in named for node in some.tolist()} if self.lookalikes else set()
        for pair in self.lookalikes:
            if not nodes.issuperset(pair):
                receiver, sender = (shown(self.name(node)) for node in pair)
                raise InputError(
                    f"arcs only enter {receiver} and only leave {sender}, and the names are "
                    "nearly the same, so these could be one node or two: spell them alike, or "
                    "give them clearly different names"
                )

    def _require_forward_at_limits(self) -> None:
        if self.lower is None or self.lower.extremes[0] >= 0:
            return
        touches = np.isin(self.tails, self.limited) | np.isin(self.heads, self.limited)
        if (faults := touches & (self.lower.values < 0)).any():
            raise InputError(
                f"{self.title(np.argmax(faults))} has a negative lower bound, and a node capacity "
                "at one end: give the backward flow an arc of its own, with the opposite cost"
            )
