"""A solver's state: a flow within the capacities, and the excess that it leaves at each node.

Any such flow is valid, so a solver can start where another stopped. The general form keeps a
residual for each arc. Special problems have compact forms that need no residuals.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.problem import Problem


class State:
    problem: Problem
    size: int  # About the number of nodes plus arcs. Step budgets are multiples of it.

    def stranded(self) -> int:
        """The excess that is left. Once the flow is maximal, none can reach a deficit."""
        raise NotImplementedError
