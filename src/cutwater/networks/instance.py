"""A network together with its sources and sinks: what the engine solves and the proof is about."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.kernels.layouts import SINK, SOURCE
from cutwater.networks.amounts import Amounts, concatenate, on_one_scale
from cutwater.networks.arguments import read_nodes
from cutwater.networks.graph import Graph
from cutwater.networks.network import Network
from cutwater.networks.solution import Solution, solve
from cutwater.proofs.flow import FlowProblem, check_max_flow
from cutwater.results import Array


@dataclass(frozen=True, eq=False)
class Instance:
    """The engine sees each limited node as two, joined by an arc of the node's capacity.

    The node keeps its number and its entering arcs. Its second half and the joining arc are
    numbered after the network's own.
    """

    network: Network
    sources: Array
    sinks: Array

    @classmethod
    def of(cls, network: Network, source: object, sink: object) -> Instance:
        instance = cls(
            network, _numbers(network, source, "source"), _numbers(network, sink, "sink")
        )
        shared = set(instance.sources.tolist()).intersection(instance.sinks.tolist())
        if shared:
            raise InputError(f"node {instance.name(min(shared))!r} is both a source and a sink")
        return instance

    def name(self, node: int) -> Any:
        names = self.network._names
        return int(node) if names is None else names.nodes[node]

    def solve(self, method: str) -> Solution:
        network = self.network
        tails, heads, capacities = network._tails, network._heads, network._capacities
        sinks, limited = self.sinks, network._limited
        if len(limited):
            second_half = np.arange(network.nodes, dtype=np.int32)
            second_half[limited] = np.arange(network.nodes, network.nodes + len(limited))
            tails = np.concatenate((second_half[tails], limited))
            heads = np.concatenate((heads, second_half[limited]))
            capacities, sinks = concatenate(capacities, network._limits), second_half[sinks]
        role = np.zeros(network.nodes + len(limited), np.uint8)
        role[self.sources], role[sinks] = SOURCE, SINK
        return solve(Graph(tails, heads, role), capacities, method, self._name_path)

    def _name_path(self, path: list[int]) -> list[object]:
        # Second halves never lie on an unbounded path: a finite arc leads to each.
        return [self.name(node) for node in path]

    def check(
        self,
        value: Fraction,
        flows: Amounts,
        source_side: Array,
        cut_arcs: Array | None,
        cut_nodes: Array,
        name: Callable[[int], str],
    ) -> None:
        network = self.network
        (capacities, limits, units), denominator = on_one_scale(
            network._capacities, network._limits, flows
        )
        is_source, is_sink = np.zeros((2, network.nodes), bool)
        is_source[self.sources] = is_sink[self.sinks] = True
        problem = FlowProblem(
            network._tails,
            network._heads,
            capacities,
            network._capacities.is_infinite(),
            network._limited,
            limits,
            is_source,
            is_sink,
            denominator,
            name,
        )
        check_max_flow(problem, value, units, source_side, cut_arcs, cut_nodes)


def _numbers(network: Network, given: Any, what: str) -> Array:
    names, listed = network._names, [given]
    is_scalar = isinstance(given, str) or getattr(given, "ndim", None) == 0
    several = isinstance(given, Iterable) and not is_scalar
    if several and (names is None or not _is_key(given, names.numbers)):
        # More than this many must repeat a node, or name one that is not there.
        listed = list(islice(given, 2 * network.nodes + 1000))
        if len(listed) == 2 * network.nodes + 1000:
            raise InputError(f"there are far more {what}s than nodes")
    if not listed:
        raise InputError(f"there must be at least one {what}")
    if names is None:
        return read_nodes(listed, network.nodes, f"the {what}", f"the {what}")[0]
    for name in listed:
        if not _is_key(name, names.numbers):
            raise InputError(f"the {what} {shown(name)} is not a node of the graph")
    return np.array([names.numbers[name] for name in listed], np.int32)


def _is_key(name: object, numbers: dict[Any, int]) -> bool:
    try:
        return name in numbers
    except TypeError:
        return False
