"""Builds the error for a table whose rows compete for too few columns, or the reverse."""

from __future__ import annotations

import numpy as np

from cutwater.errors import InfeasibleError, listing
from cutwater.exact.amounts import Number, number_text
from cutwater.model.cost_matrices import LINES, Costs
from cutwater.results import Array


def too_crowded(
    costs: Costs,
    axis: int,
    lines: Array,
    amounts: tuple[Number, Number, Number],
    words: tuple[str, str],
    advice: str = "",
) -> InfeasibleError:
    """Build the error that names the crowded rows or columns, which are the ``lines``.

    ``amounts`` holds what the lines need, what they can get, and the difference. ``words`` holds a
    noun and a verb phrase for the message, such as ``("plan", "ship {}")``.
    """
    ends = costs.matrix.allowed()
    partners = np.unique(ends[1 - axis][np.isin(ends[axis], lines)])
    partners = partners if costs.points is None else np.arange(costs.count(1 - axis))
    these, those = costs.names_at(axis, lines), costs.names_at(1 - axis, partners)
    needed, possible = map(number_text, amounts[:2])
    message = f"no {words[0]} exists: {_listed(axis, these)} "
    if those:
        message += f"must {words[1].format(needed)}, but can use only {_listed(1 - axis, those)}"
        message += f", with {'just' if axis else 'room for'} {possible}"
    else:
        message += f"can use no {LINES[1 - axis]}"
    return InfeasibleError(message + advice, frozenset(these), amounts[2])


def _listed(axis: int, names: list[object]) -> str:
    return f"{LINES[axis]}{'s' * (len(names) > 1)} {listing(names[:12], len(names))}"
