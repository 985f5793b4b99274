"""Says why no flow fits a network: which nodes are at fault, and which bounds."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from cutwater.engine.feasible import Shortfall
from cutwater.engine.flow.arc_list import ArcList
from cutwater.errors import InfeasibleError, listing, shortened, shown
from cutwater.exact.amounts import Amounts, number_text
from cutwater.model.arcs import Arcs
from cutwater.results import Array

_MOST_NODES, _MOST_BOUNDS = 12, 4  # The most that a message lists.


def explain(
    own: Arcs,
    arcs: ArcList,
    bounds: tuple[Amounts, Amounts],
    supplies: Amounts,
    short: Shortfall,
    has_leftovers: bool,
) -> InfeasibleError:
    """Build the error for an infeasible problem. It names the smaller of the two sets at fault.

    ``arcs`` has the user's arcs, then one for each node with a capacity, then those of any hubs.
    ``bounds`` holds their lower bounds and their capacities.

    With ``has_leftovers``, the hub's arcs stand for the supplies and demands that are only limits.
    Unless lower bounds are at fault, the error then names only the nodes that must send or receive.
    """
    hubs = slice(own.nodes + len(own.limited), None)
    sides = (short.starved, -1), (short.overfull, 1)
    side, sign = min(sides, key=lambda pair: (pair[0][hubs].any(), pair[0].sum()))
    # The trouble would ease if the ``full`` arcs could carry more, or the ``forced`` ones less.
    full, forced = (arcs.leaving(marks) for marks in (side, ~side)[::sign])
    lower, capacities = bounds
    forced = forced[lower.values[forced] != 0]
    stock = supplies[side] if sign > 0 else supplies[side].arranged(np.negative)
    duties = stock, lower[forced], capacities[full].arranged(np.negative)
    must = sum((part.positive_part().total() for part in duties), Fraction(0))
    blames_ends = has_leftovers and not len(forced)
    named = side & (sign * supplies.values > 0) if blames_ends else side
    kind, marks = own.output_type(supplies), named[: own.nodes].copy()
    marks[own.limited] |= named[own.nodes : hubs.start]
    nodes = [own.name(node) for node in np.flatnonzero(marks).tolist()]
    needed, possible = (number_text(kind.number(total)) for total in (must, must - short.amount))
    if sign > 0:
        duty = "take" if len(forced) else "send"
        claim = f"must {duty} {needed}, but can pass on only {possible}"
    else:
        duty = "pass on" if len(forced) else "receive"
        claim = f"must {duty} {needed}, but can get only {possible}"
    if blames_ends:
        left = "unused" if sign > 0 else "unmet"
        claim += f", which leaves {number_text(kind.number(short.amount))} {left}"
    count = len(own.tails)
    traded = full[full >= count + len(own.limited)] if has_leftovers else full[:0]
    traders = (arcs.tails if sign > 0 else arcs.heads)[traded]
    traders = np.append(np.arange(own.nodes), own.limited)[traders]
    limit = "demand" if sign > 0 else "supply"
    limited = full[(full >= count) & (full < count + len(own.limited))]
    forced, full = forced[forced < count], own.allowed(full[full < count])
    phrases = [
        *(f"at least {lower.text(arc)} on {own.title(arc)}" for arc in forced[:_MOST_BOUNDS]),
        *(
            f"at most {capacities.text(arc)} through {_who([own.name(own.limited[arc - count])])}"
            for arc in limited[:_MOST_BOUNDS]
        ),
        *(f"at most {capacities.text(arc)} on {own.title(arc)}" for arc in full[:_MOST_BOUNDS]),
        *(
            f"a {limit} of {capacities.text(arc)} at {_who([own.name(node)])}"
            for arc, node in zip(traded[:_MOST_BOUNDS], traders, strict=False)
        ),
    ][:_MOST_BOUNDS]
    message = f"no flow fits: {_who(nodes)} {claim}"
    if phrases:
        more = len(forced) + len(limited) + len(full) + len(traded) - len(phrases)
        message += f". The bounds at fault are {'; '.join(phrases)}" + f"; and {more:,} more" * (
            more > 0
        )
    rows: Array = np.unique(np.append(forced, full) // own.per_row)
    listed = rows.tolist() if own.edges is None else list(own.some_rows(rows))
    return InfeasibleError(message, frozenset(nodes), kind.number(short.amount), listed)


def _who(nodes: list[object]) -> str:
    if len(nodes) != 1:
        return f"the nodes {listing(nodes[:_MOST_NODES], len(nodes))} together"
    (name,) = nodes
    is_proper_name = isinstance(name, str) and name.isalpha() and name.istitle()
    return shortened(str(name)) if is_proper_name else f"node {shown(name)}"
