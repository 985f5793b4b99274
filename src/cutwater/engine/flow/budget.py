"""Runs a solver within a budget.

A solver is a function ``(state, steps) -> bool``. It advances the state until the flow is maximal
or the budget of ``steps`` is spent, and says which. Budgets count steps and never seconds, so the
same problem always gives the same answer.
"""

from __future__ import annotations

from cutwater.kernels.support.steps import StepCounter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from cutwater.engine.flow.state import State

    Form = TypeVar("Form", bound=State)


def run(
    solver: Callable[[Form, StepCounter], bool], state: Form, budget: float | None = None
) -> bool:
    """Run a solver for at most ``budget * state.size`` steps. Returns whether it finished."""
    steps = StepCounter() if budget is None else StepCounter(int(budget * state.size))
    return solver(state, steps)
