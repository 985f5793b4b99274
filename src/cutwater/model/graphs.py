"""Reads NetworkX graphs, without importing NetworkX."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts
from cutwater.inputs.arrays import read_names
from cutwater.inputs.columns import has_numbers
from cutwater.inputs.headings import CAPACITY, COST, DEMAND, LOWER, SUPPLY, Role, mentioned
from cutwater.inputs.numbers import read_column
from cutwater.model.arcs import Arcs, Edge, Extras
from cutwater.model.edges import OptionAdvice, no_costs
from cutwater.model.names import Names
from cutwater.model.nodes import Nodes
from cutwater.results import Array

if TYPE_CHECKING:  # It tells a type checker that the parts of a result will hold names.

    class Graph(Protocol):
        def is_multigraph(self) -> bool: ...


Holders = list[dict[Hashable, Any]]  # The attributes of each edge or node.
_BALANCES = "supply", "demand"
_ADVICE = OptionAdvice("Network.from_networkx")


def is_graph(given: object) -> bool:
    return hasattr(given, "is_multigraph")


def is_undirected_view(edges: object) -> bool:
    """Whether these are the ``edges`` of an undirected NetworkX graph, with or without data."""
    views = {"EdgeView", "EdgeDataView", "MultiEdgeView", "MultiEdgeDataView"}
    return type(edges).__name__ in views and type(edges).__module__.startswith("networkx")


def read_graph(
    graph: Any,
    capacity: Hashable,
    lower: Hashable = None,
    costs: Hashable = None,
    default: object = math.inf,
) -> Arcs:
    """An arc for each edge, or one each way if undirected. A missing capacity is ``default``."""
    adjacency = dict(graph.adjacency())
    numbers = {node: number for number, node in enumerate(adjacency)}
    rows = adjacency.values()
    if not graph.is_directed():
        # An undirected view of a digraph can have different attributes in each direction.
        # Like NetworkX, use those of the edge that leaves the earlier node.
        rows = {
            tail: {
                head: edge if numbers[tail] <= numbers[head] else adjacency[head][tail]
                for head, edge in row.items()
            }
            for tail, row in adjacency.items()
        }.values()
    edges: list[Edge]
    if graph.is_multigraph():
        edges = [
            (tail, head, key)
            for tail, row in zip(adjacency, rows, strict=True)
            for head, parallel in row.items()
            for key in parallel
        ]
        degrees = [sum(map(len, row.values())) for row in rows]
        groups = [parallel for row in rows for parallel in row.values()]
    else:
        edges = [(tail, head) for tail, row in zip(adjacency, rows, strict=True) for head in row]
        degrees, groups = list(map(len, rows)), list(rows)
    given = [edge.get(capacity, default) for group in groups for edge in group.values()]

    def name(arc: int) -> str:
        return f"edge {edges[arc]!r}"

    arcs = Arcs(
        np.repeat(np.arange(len(numbers), dtype=np.int32), degrees),
        np.fromiter([numbers[edge[1]] for edge in edges], np.int32, len(edges)),
        read_column(given, name),
        len(numbers),
        Names.numbered(numbers),
        edges,
        not graph.is_directed(),
    )
    bounds, prices = (
        None if key is None else [edge.get(key, 0) for group in groups for edge in group.values()]
        for key in (lower, costs)
    )
    arcs = arcs.with_costs(bounds, prices, name)
    if arcs.has_both_ways:
        arcs.require_no_push()
    return arcs


def read_attributes(
    graph: Any, chosen: Mapping[Role, Hashable], node_capacity: Hashable, ignore: object
) -> Arcs:
    """Read a graph as ``Network.from_networkx`` does, so that no attribute is lost in silence.

    ``chosen`` has the attribute of the capacities, the lower bounds and the costs. Each is False if
    the user has said that there are none, and None if the user has said nothing.
    """
    edges, ignored = list(_edge_data(graph)), read_names(ignore, "ignore")
    on_edges, capacity, default = _attributes(edges), chosen[CAPACITY], math.inf
    keys = {role: key for role, key in chosen.items() if key is not None and key is not False}
    if isinstance(capacity, Real | Decimal) and CAPACITY in keys and capacity not in on_edges:
        default = keys.pop(CAPACITY)  # type: ignore[assignment]
    arcs = read_graph(graph, keys.get(CAPACITY), keys.get(LOWER), keys.get(COST), default)
    if node_capacity is not None:
        arcs = arcs.with_limits(dict(graph.nodes(data=node_capacity, default=math.inf)))
        if arcs.nodes:
            on_nodes = _attributes(graph.nodes.values())
            _require_attribute(node_capacity, on_nodes, "node", "node_capacity")
    unread = [key for key in on_edges if key not in (*keys.values(), *ignored)]
    for role, key in keys.items() if edges else ():
        if key != "capacity" or role is not CAPACITY:
            _require_attribute(key, on_edges, "edge", role.option)
    numeric = _numeric(unread, edges)
    for key in numeric:
        for role in mentioned(key, (CAPACITY, LOWER, SUPPLY, DEMAND)):
            role = role if role is CAPACITY else LOWER
            if chosen[role] == ("capacity" if role is CAPACITY else None):
                raise InputError(_doubt(key, role, [*ignored, key]))
    for role in (CAPACITY, COST):
        if role in keys and (strays := _instead_of(keys[role], numeric, edges, role)):
            raise InputError(_doubt(strays[0], role, [*ignored, *strays], keys[role]))
    extras = _read_nodes(graph, node_capacity, ignored)
    if numeric and chosen[COST] is None:
        extras = extras._replace(refusal_of_costs=no_costs(numeric, _ADVICE))
    return replace(arcs, extras=extras._replace(unread=tuple(unread))).with_lookalikes()


def _read_nodes(graph: Any, node_capacity: Hashable, ignored: list[Hashable]) -> Extras:
    """Read the supplies and the demands, and note any numbers that could be more of them."""
    nodes = list(graph.nodes.values())
    known = [key for key in _attributes(nodes) if key not in (node_capacity, *ignored)]
    supplies, demands = (
        dict(graph.nodes(data=key, default=0)) if key in known else None for key in _BALANCES
    )
    numeric = _numeric([key for key in known if key not in _BALANCES], nodes)
    held = set(_attributes(node for node in nodes if not node.keys().isdisjoint(_BALANCES)))
    amounts = [key for key in numeric if key not in held or mentioned(key, (SUPPLY, DEMAND))]
    prices = [key for key in numeric if mentioned(key, (COST,))]
    of_costs = of_supplies = None
    if prices:
        of_costs = (
            f"the nodes have the attribute {shown(prices[0])}, but only edges can have costs. Add "
            "it to the costs of each node's edges, or give it as unused_cost or unmet_cost if it "
            f"is the cost of a leftover. Then {_ADVICE.ignoring([*ignored, *prices])}"
        )
    if amounts:
        of_supplies = (
            f"the nodes have numbers in the attribute {shown(amounts[0])}, which was not read. If "
            "they are demands or supplies, rename it to demand or supply. Otherwise "
            + _ADVICE.ignoring([*ignored, *amounts])
        )
    return Extras((), of_costs, of_supplies, supplies, demands)


def _instead_of(key: Hashable, numeric: list[Hashable], edges: Holders, role: Role) -> list[Any]:
    """The unread numbers that only the edges without ``key`` have, as if it were misspelt there."""
    held = set(_attributes(edge for edge in edges if key in edge)) if numeric else set()
    strays = [other for other in numeric if other not in held]
    if role is CAPACITY and held:  # It is usual for some edges to have a limit, and others a cost.
        return [other for other in strays if other != "weight" and not mentioned(other, (COST,))]
    return strays


def _doubt(key: Hashable, role: Role, ignored: list[Hashable], lacking: Hashable = None) -> str:
    which = "edges" if lacking is None else f"edges that have no {shown(lacking)}"
    return (
        f"the {which} have numbers in the attribute {shown(key)}, which is not read. If it holds "
        f"the {role.noun}, {_ADVICE.naming(role, key)}, or correct its spelling. "
        f"Otherwise {_ADVICE.ignoring(ignored)}"
    )


def read_structure(graph: Any, ignore: object, read: list[Hashable]) -> tuple[Array, Array, Names]:
    """The tails, the heads and the names, for a call that takes no numbers from the edges.

    Any attribute that holds a number is refused, unless it is one of the nodes' that the call will
    ``read``, or the user has said to ``ignore`` it.
    """
    ignored = read_names(ignore, "ignore")
    unread = {
        key: holder
        for holder, items, allowed in (
            ("edges", list(_edge_data(graph)), ignored),
            ("nodes", list(graph.nodes.values()), [*ignored, *read_names(read, "weight")]),
        )
        for key in _numeric([key for key in _attributes(items) if key not in allowed], items)
    }
    if unread:
        key, holder = next(iter(unread.items()))
        raise InputError(
            f"the {holder} have numbers in the attribute {shown(key)}, which this call does not "
            f"read. If those make no difference to your problem, pass ignore={[*ignored, *unread]}"
        )
    arcs = read_graph(graph, None, default=1)
    assert arcs.names is not None
    return arcs.tails, arcs.heads, arcs.names


def read_node_weights(graph: Any, nodes: Nodes, attribute: Hashable) -> Amounts:
    """The ``attribute`` of these nodes of a graph. They must all have it."""
    held = dict(graph.nodes(data=attribute))
    gap = f"Give each node the attribute {shown(attribute)}, or name another with weight=..."
    return read_column(
        [held[key] for key in nodes.keys() or ()], nodes.title, "weight", "weights", gap
    )


def forbid_graph_options(ignore: object, weight: Hashable) -> None:
    """Refuse ``ignore`` and ``weight`` in a call that was given no graph."""
    if weight is not None or not (isinstance(ignore, list | tuple) and not ignore):
        option = "ignore" if weight is None else "weight"
        raise InputError(
            f"{option}= is for the attributes of a NetworkX graph, and no graph was given: leave "
            "it out"
        )


def cost_attribute(graph: Any) -> Hashable:
    """The edge attribute to read as costs: "weight", or None if the edges have only capacities."""
    edges = list(_edge_data(graph))
    others = [key for key in _attributes(edges) if key != "capacity"]
    if "weight" not in others:
        if numeric := _numeric(others, edges):
            raise InputError(no_costs(numeric, _ADVICE))
        return None
    if rivals := _numeric([key for key in others if mentioned(key, (COST,))], edges):
        raise InputError(
            f"the attributes 'weight' and {shown(rivals[0])} could each hold the costs: name one "
            "with Network.from_networkx(graph, costs=...)"
        )
    return "weight"


def _attributes(holders: Iterable[Mapping[Hashable, Any]]) -> list[Hashable]:
    return list(dict.fromkeys(chain.from_iterable(holders)))


def _numeric(keys: list[Hashable], holders: Holders) -> list[Hashable]:
    return [key for key in keys if has_numbers(holder.get(key) for holder in holders)]


def _edge_data(graph: Any) -> Iterator[dict[Hashable, Any]]:
    edges = chain.from_iterable(row.values() for _, row in graph.adjacency())
    if graph.is_multigraph():
        edges = chain.from_iterable(parallel.values() for parallel in edges)
    return edges


def _require_attribute(
    wanted: Hashable, known: Collection[Hashable], holder: str, option: str
) -> None:
    """Refuse an attribute that no node or edge has. A misspelt capacity would mean no limits."""
    if wanted not in known:
        found = ", ".join(map(shown, list(known)[:20])) or "none"
        raise InputError(
            f"no {holder} has the attribute {shown(wanted)}; the {holder}s have {found}. "
            f"Name one with Network.from_networkx(graph, {option}=...)"
            + (", or pass False there if there is none" if holder == "edge" else "")
        )
