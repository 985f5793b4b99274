"""Checks the best closures at a series of factors ``f``, where a node weighs ``f * gain - cost``.

A node may also have a floor, below which its weight does not fall. A shell is the set of nodes that
join the closure at one factor.

Gains are never negative. So if a whole shell is worth taking at one factor, it is at every higher
factor. If no part of a shell is worth taking at one factor, none is at any lower factor. Two
closure problems on each shell alone therefore prove every closure best.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.lines import Lines, terms_of
from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.proofs.faults import forbid
from cutwater.results import Array

Moved = tuple[Array, Array, Claimed]


class Trial(NamedTuple):
    """A closure problem on some ``nodes`` with these ``weights``, solved within each shell.

    The claim is that taking all the nodes is best if ``take`` is true, and otherwise that taking
    none is best.
    """

    take: bool
    nodes: Array
    weights: Array


def trials(lines: Lines, factors: list[Fraction], shell: Array, is_whole: bool) -> list[Trial]:
    """List the trials that together prove the best closure at every factor.

    ``is_whole`` says that the factors are all the breakpoints. The closures must then be best
    between and beyond the factors too.
    """
    count, found = len(factors), []
    beyond = [lines.beyond_breakpoints()] if is_whole else []
    inner = (shell >= 0) & (shell < count)
    for take, marks, at, places in (
        (True, inner, factors, shell),
        (False, inner & (shell > (-1 if is_whole else 0)), factors, shell - (not is_whole)),
        (True, shell < 0, [-factor for factor in beyond], 0 * shell),
        (False, shell == count, beyond or factors[-1:], 0 * shell),
    ):
        nodes = np.flatnonzero(marks) if at else np.empty(0, np.intp)
        over, under = (terms[places[nodes]] for terms in terms_of(at))
        found.append(Trial(take, nodes, lines.of(nodes).at(over, under)))
    return found


def check_trial(
    trial: Trial, shell: Array, forbidden: Array, moves: Moved, name: Callable[[int], object]
) -> None:
    """Check that ``moves`` prove the trial's claim.

    Each move passes weight from a node to one that it requires, within one shell. Afterwards, no
    node may have a negative weight if the trial takes all, or a positive weight if it takes none.
    """
    tails, heads, amounts = moves
    forbid(
        (shell[tails] != shell[heads]) | (amounts.compare() < 0),
        lambda move: f"the proof moves weight from {name(tails[move])} where it may not",
    )
    lost = amounts.totals_by(tails, len(shell)) + -amounts.totals_by(heads, len(shell))
    signs, barred = lost[trial.nodes].compare(Given(trial.weights)), forbidden[trial.nodes]
    forbid(
        (signs > 0) | barred if trial.take else (signs < 0) & ~barred,
        lambda at: (
            f"legal but not proved best: {name(trial.nodes[at])} may be better "
            + ("left out" if trial.take else "taken sooner")
        ),
    )


def nest_values(lines: Lines, factors: list[Fraction], shell: Array) -> list[Fraction]:
    """The weight of the closure at each factor."""
    count, joined = len(factors), np.flatnonzero(shell < len(factors))
    lines, first = lines.of(joined), np.maximum(shell[joined], 0)
    gains, costs = lines.totals(first, count + 1)
    if lines.floors is not None and count:
        # A node weighs its floor from when it joins until its line rises above that.
        rises, flat = _rises(lines, factors, first), lines.straight(np.ones(len(first), bool))
        gains, costs = lines.totals(rises, count + 1)
        begun, ended = (flat.totals(at, count + 1)[1].astype(object) for at in (first, rises))
        costs = costs + begun - ended
    sums = (np.cumsum(part[:-1], dtype=object).tolist() for part in (gains, costs))
    return [factor * gain - cost for factor, gain, cost in zip(factors, *sums, strict=True)]


def _rises(lines: Lines, factors: list[Fraction], first: Array) -> Array:
    """For each node, the index of the first factor at which its weight is above its floor.

    The search starts at the node's index in ``first``, and gives ``len(factors)`` if none is found.
    """
    (over, under), low, high = terms_of(factors), first.copy(), np.full(len(first), len(factors))
    while len(unknown := np.flatnonzero(low < high)):
        middle = (low[unknown] + high[unknown]) // 2
        is_floored = lines.of(unknown).is_floored(over[middle], under[middle])
        low[unknown[is_floored]] = middle[is_floored] + 1
        high[unknown[~is_floored]] = middle[~is_floored]
    return low
