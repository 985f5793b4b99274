"""Retries a problem in floats that is infeasible or unbounded only because of rounding.

In binary, 1.1 and 2.2 add up to a little more than 3.3. Such a problem is solved again with the
decimals that the user typed. Each version of the numbers is called a reading. No reading moves a
number further than rounding could have.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np

from cutwater.calls.flows.supply_problem import SupplyProblem
from cutwater.errors import InfeasibleError, UnboundedError, VerificationError
from cutwater.exact.amounts import Amounts, number_text, zeros
from cutwater.exact.combining import added
from cutwater.exact.decimals import as_typed, is_within, rounding_steps
from cutwater.model.arcs import Arcs
from cutwater.model.leftovers import LeftoverCosts
from cutwater.model.totals import balanced, leeway, unequal_totals

Solved = TypeVar("Solved")


class Model(NamedTuple):
    """The arcs, the supplies, and the costs of any supply or demand that may be left over."""

    arcs: Arcs
    supplies: Amounts
    leftover_costs: LeftoverCosts | None = None

    def tables(self) -> list[Amounts]:
        return [self.supplies, self.arcs.capacities, self.arcs.limits, self.arcs.lower or zeros(0)]


def solve_some_reading(model: Model, solve: Callable[[Model], Solved]) -> Solved:
    """Solve the first reading that is feasible. If none is, raise the error of the first."""
    first = model._replace(supplies=_balanced(model))
    try:
        return solve(first)
    except InfeasibleError as error:
        if Fraction(error.shortfall) <= _slack(model) + 2 * leeway(model.supplies).total():
            with suppress(InfeasibleError):
                for reading in _in_decimals(model):
                    with suppress(InfeasibleError):
                        return solve(reading)
        raise


def solve_as_limits(
    model: Model, solve: Callable[[Model], Solved], left_over: Callable[[Solved], Amounts]
) -> Solved:
    """Like ``solve_some_reading``, for supplies that are upper limits and need not add up to 0."""
    try:
        solved = solve(model)
    except InfeasibleError as error:
        if Fraction(error.shortfall) <= _slack(model):
            with suppress(InfeasibleError):
                return solve(_typed(model))
        raise
    return without_specks(model, solve, solved, left_over(solved))


def without_specks(
    model: Model, solve: Callable[[Model], Solved], solved: Solved, left: Amounts
) -> Solved:
    """Solve again in decimals if what is ``left`` at a node is so small that it may be rounding."""
    if left.kind is not int and (sizes := abs(left.values[left.values != 0])).size:
        least = replace(left, values=sizes.min(keepdims=True)).total()
        # The first test is cheap, and usually avoids the pass over all capacities in _slack.
        if least * 10_000 < model.supplies.arranged(abs).total() and least <= _slack(model):
            with suppress(InfeasibleError):
                return solve(_typed(model))
    return solved


def solve_with_some_costs(arcs: Arcs, solve: Callable[[Arcs], Solved]) -> Solved:
    """Solve with the costs as they are, or as the typed decimals if a cycle then gains for ever.

    The costs 0.3, -0.1 and -0.2 add up to 0 on paper, but to less in binary.
    """
    try:
        return solve(arcs)
    except UnboundedError:
        if arcs.costs is None or not rounding_steps(arcs.costs).values.any():
            raise
    return solve(replace(arcs, costs=as_typed(arcs.costs)))


def as_meant(model: Model) -> Model | None:
    """The model in the decimals that were typed, or None if rounding cannot have moved a number."""
    return _typed(model) if _slack(model) else None


def _slack(model: Model) -> Fraction:
    """Return an upper bound on the shortfall that rounding alone could cause."""
    return 2 * sum((rounding_steps(table).total() for table in model.tables()), Fraction(0))


def check_reading(model: Model, reading: Model) -> None:
    """Raise ``VerificationError`` if the reading moves a number further than rounding could."""
    stated_tables, read_tables = ([*one.tables(), one.arcs.costs] for one in (model, reading))
    for stated, read in zip(stated_tables, read_tables, strict=True):
        if read is stated or stated is None or not len(stated.values):
            continue
        steps = leeway(stated) if stated is model.supplies else rounding_steps(stated)
        if read is None or not is_within(read, stated, steps):
            raise VerificationError("the numbers that were solved are not those that were given")


def _balanced(model: Model) -> Amounts:
    """Return the supplies, made to add up to 0 if rounding explains their total.

    Any other total is an error, unless something may be left over.
    """
    arcs, supplies, leftover_costs = model
    if moved := balanced(supplies, [supplies]):
        return moved
    if leftover_costs is not None:
        return supplies
    total = supplies.total()
    fact = f"supplies must add up to 0, but they add up to {number_text(supplies.number(total))}"
    heavier = np.flatnonzero(supplies.values > 0 if total > 0 else supplies.values < 0)
    raise unequal_totals(fact, supplies, [supplies], frozenset(map(arcs.name, heavier.tolist())))


def _typed(model: Model) -> Model:
    arcs = replace(
        model.arcs,
        capacities=as_typed(model.arcs.capacities),
        limits=as_typed(model.arcs.limits),
        lower=model.arcs.lower and as_typed(model.arcs.lower),
    )
    return Model(arcs, as_typed(model.supplies), model.leftover_costs)


def _in_decimals(model: Model) -> Iterator[Model]:
    """Yield the model in decimals, then the same with the least feasible change to its supplies."""
    typed = _typed(model)
    supplies = typed.supplies
    if typed.leftover_costs is not None or not supplies.total():
        yield typed
    steps, moved = leeway(model.supplies), added(supplies, model.supplies, -1)
    if steps.values.any():
        up, down = added(steps, moved, -1), added(steps, moved)
        changes = SupplyProblem.least_changes(*typed, up, down)
        yield typed._replace(supplies=added(supplies, changes))
