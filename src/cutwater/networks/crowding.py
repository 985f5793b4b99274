"""Says which rows or columns of a table compete for too little."""

from __future__ import annotations

import numpy as np

from cutwater.engine.shipping import Shipping
from cutwater.errors import InfeasibleError, listing
from cutwater.exact.amounts import Number, number_text
from cutwater.inputs.cost_matrices import LINES, Costs
from cutwater.results import Array


def crowded_lines(shipping: Shipping, axis: int) -> tuple[Array, Array]:
    """The rows, or the columns, that cannot all be served; and those that do serve them."""
    is_crowded, (rows, cols, _) = shipping.crowded_rows(), shipping.entries
    if not axis:
        return np.flatnonzero(is_crowded), np.unique(cols[is_crowded[rows]])
    # A column that a row with too much could use is full. All the others compete for the rest.
    is_short = shipping.left_over()[1] != 0
    is_short[cols[~is_crowded[rows]]] = True
    return np.flatnonzero(is_short), np.unique(rows[~is_crowded[rows]])


def too_crowded(
    costs: Costs, axis: int, lines: tuple[Array, Array], answer: str, needed: Number, short: Number
) -> InfeasibleError:
    """The first ``lines`` need so much. The second serve them, and fall ``short`` of that."""
    sides = [(costs.names(side), LINES[side]) for side in (axis, 1 - axis)]
    these, those = (
        [names[at] for at in some.tolist()] for (names, _), some in zip(sides, lines, strict=True)
    )
    who, what = (
        f"the {line}{'s' * (len(names) > 1)} {listing(names[:12], len(names))}"
        for names, (_, line) in zip((these, those), sides, strict=True)
    )
    verb = "place" if not axis else "get"
    reason = (
        f"must {verb} {number_text(needed)} in all, but can use only {what}, which leaves "
        f"{number_text(short)} over"
        if those
        else f"can use no {LINES[1 - axis]}"
    )
    return InfeasibleError(f"no {answer} exists: {who} {reason}", frozenset(these), short)
