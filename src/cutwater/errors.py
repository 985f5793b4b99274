"""The exceptions that cutwater raises, and how their messages quote what was given."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def shown(thing: object) -> str:
    """A short form of whatever a caller passed, for a message."""
    try:
        text = repr(thing)
    except ValueError:  # Python refuses to print a very long integer.
        return "a number with thousands of digits"
    return shortened(text)


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:40]}...{text[-15:]}"


def listing(things: list[object], count: int = 0) -> str:
    """The start and the end of a list, or the start of one that is ``count`` long."""
    if count > len(things):
        return f"{', '.join(map(shown, things))} and {count - len(things):,} more"
    some = [*things[:10], ..., *things[-10:]] if len(things) > 21 else things
    return ", ".join("..." if thing is ... else shown(thing) for thing in some)


class InputError(ValueError):
    """An argument or a file is not a valid problem. The message says what to change.

    >>> from cutwater import Network
    >>> Network([0], [1], [-1])
    Traceback (most recent call last):
    cutwater.errors.InputError: the capacity of arc 0 (from 0 to 1) is negative: -1
    """


class UnboundedError(InputError):
    """The problem has no finite answer. ``path`` lists the nodes that show it.

    >>> from cutwater import Network, max_flow
    >>> max_flow(Network([0], [1], float("inf")), 0, 1)
    Traceback (most recent call last):
    cutwater.errors.UnboundedError: the flow is unbounded: nothing limits the path 0, 1
    """

    def __init__(self, message: str, path: list[object]) -> None:
        super().__init__(message)
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[str, list[object]]]:
        return type(self), (str(self), self.path)


class InfeasibleError(InputError):
    """No flow fits. The set of ``nodes`` has ``shortfall`` too much or too little.

    The message says which. ``arcs`` lists the arcs at the edge of that set whose bounds are at
    fault, by index or as a graph's edges. If the supplies do not add up to 0, the ``nodes`` are
    the senders if they have too much, and otherwise the receivers.

    >>> from cutwater import Network, min_cost_flow
    >>> try:
    ...     min_cost_flow(Network([0], [1], 2), [3, -3])
    ... except InfeasibleError as error:
    ...     print(error.nodes, error.arcs, error.shortfall)
    frozenset({1}) [0] 1
    """

    def __init__(
        self, message: str, nodes: frozenset[object], shortfall: Any, arcs: list[Any] | None = None
    ) -> None:
        super().__init__(message)
        self.nodes, self.shortfall, self.arcs = nodes, shortfall, arcs or []

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.nodes, self.shortfall, self.arcs)


class VerificationError(Exception):
    """A solution breaks a rule, or its proof does not show that it is the best.

    >>> from cutwater import escape
    >>> out = escape([[1]], [[1]], jump=1)
    >>> out.routes.clear()
    >>> out.verify()
    Traceback (most recent call last):
    cutwater.errors.VerificationError: 1 are said to escape, by 0 routes
    """
