"""Reads what each node sends or receives."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import added
from cutwater.model.arcs import Arcs
from cutwater.model.handed import by_key


def read_supplies(arcs: Arcs, given: object) -> Amounts:
    """Read a supply for each node, from ``given`` or from a NetworkX graph's node attributes."""
    held = arcs.extras
    if given is not None and held.supplies is None and held.demands is None:
        return _read(arcs, given)
    supplies = zeros(arcs.nodes) if held.supplies is None else _read(arcs, held.supplies)
    if held.demands is not None:
        demands = _read(arcs, held.demands)
        if held.supplies is None:
            supplies = replace(demands, values=-demands.values)
        else:
            supplies = added(supplies, demands, -1)
    if given is None:
        return supplies
    passed = _read(arcs, given)
    if (differs := added(passed, supplies, -1).values != 0).any():
        node = int(np.argmax(differs))
        raise InputError(
            f"supplies and the graph's own demands disagree about node {shown(arcs.name(node))}, "
            f"which would send {passed.text(node)} or {supplies.text(node)}: leave out supplies, "
            "or delete the nodes' demand and supply attributes"
        )
    return passed


def with_new_supplies(arcs: Arcs, old: Amounts, given: object) -> tuple[Arcs, Amounts]:
    """Replace the supplies of the nodes that ``given`` names, in a graph's own attributes too."""
    supplies = _read(arcs, given, old)
    if arcs.index.keyed(given, "supplies") is not None:  # Old numbers may remain.
        coarsest = max(old.float_type, supplies.float_type, key=lambda sort: np.finfo(sort).eps)
        supplies = replace(supplies, float_type=coarsest)
    if (held := arcs.extras).supplies is not None or held.demands is not None:
        extras = held._replace(supplies=by_key(supplies, arcs.index.keys()), demands=None)
        arcs = replace(arcs, extras=extras)
    return arcs, supplies


def _read(arcs: Arcs, given: Any, default: Amounts | None = None) -> Amounts:
    supplies = arcs.index.read(given, "supplies", "supply", default or zeros(arcs.nodes))
    if supplies.infinite is not None:
        node = int(np.argmax(supplies.infinite != 0))
        raise InputError(
            f"the supply of node {shown(arcs.name(node))} is infinite: for a supplier with no "
            "limit, give it the whole demand, and pass unused_cost=0"
        )
    return supplies
