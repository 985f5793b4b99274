"""Checks lower bounds on the cuts between some sources and their sinks, by a series of flows.

The sources take turns, in order of falling value. In a source's turn, the flow changes so that the
source sends its value, and every node that has not had a turn stays in balance.

To see why this is a proof, take any cut that separates a source from its sink. Consider the first
source to have a turn on that side of the cut. In that turn its whole value crosses the cut, and no
later source has a greater value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from cutwater.certificates import Edges, Flows
from cutwater.errors import VerificationError
from cutwater.proofs.faults import forbid
from cutwater.proofs.handed import claimed_indices
from cutwater.results import Array

Name = Callable[[int], str]


Prover = Callable[[Edges, Array, Array, Array], Iterable[Flows]]


def check_joined(
    edges: Edges, sinks: Array, sources: Array, values: Array, prove: Prover, name: Name
) -> None:
    """Check that every cut from ``sources[i]`` to ``sinks[i]`` is at least ``values[i]``.

    ``prove`` supplies the flows, and is not trusted. No path may join two different sinks.
    """
    turns = np.full(edges.nodes, edges.nodes)
    turns[sinks] = -1
    flows, sent = (
        np.zeros(len(edges.tails), edges.forward.dtype),
        np.zeros_like(turns, values.dtype),
    )
    done = 0
    for some in prove(edges, np.unique(sinks), sources, values):
        taken = np.arange(done, done + len(some.sources))
        is_new = turns[some.sources] == edges.nodes
        turns[some.sources], done = taken, done + len(taken)
        if not (is_new & (turns[some.sources] == taken)).all():
            raise VerificationError("a node has two turns in the proof")
        nodes, amounts = _balances(edges, turns, np.repeat(taken, some.counts), some, flows)
        sent[nodes] = amounts
    by_turn = np.argsort(turns[sources])
    if done != len(sources) or (np.diff(values[by_turn]) > 0).any() or done <= turns[sources].max():
        raise VerificationError("the proof does not take the sources by falling value")
    forbid(
        sent[sources] < values,
        lambda at: (
            f"legal but not proved best: a smaller cut may part {name(sources[at])} and "
            f"{name(sinks[at])}"
        ),
    )


def _balances(
    edges: Edges, turns: Array, when: Array, some: Flows, flows: Array
) -> tuple[Array, Array]:
    """Check a batch of turns and apply it to ``flows``. Returns its sources and what each sends."""
    by_edge = np.argsort(some.edges, kind="stable")
    used = claimed_indices(some.edges[by_edge], len(flows), "the proof")
    amounts, when = some.amounts[by_edge], when[by_edge]
    if ((amounts > edges.forward[used]) | (amounts < -edges.backward[used])).any():
        raise VerificationError("a flow of the proof passes a capacity")
    is_first = np.diff(used, prepend=-1) != 0
    gains = amounts - np.where(is_first, flows[used], np.roll(amounts, 1))
    is_last = np.roll(is_first, -1)
    flows[used[is_last]] = amounts[is_last]
    ends, when = np.append(edges.tails[used], edges.heads[used]), np.tile(when, 2)
    counted = np.flatnonzero(turns[ends] >= when)
    keys, totals = _totals(
        when[counted] * edges.nodes + ends[counted], np.append(gains, -gains)[counted]
    )
    when, nodes = divmod(keys, edges.nodes)
    is_source = turns[nodes] == when
    if (totals[~is_source] != 0).any():
        raise VerificationError("a flow of the proof is not conserved")
    return nodes[is_source], totals[is_source]


def _totals(keys: Array, amounts: Array) -> tuple[Array, Any]:
    """The distinct keys, and the sum of the amounts of each."""
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[starts]], np.add.reduceat(amounts[order], starts)
