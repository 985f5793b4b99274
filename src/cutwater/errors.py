"""The exceptions that cutwater raises, and how their messages quote what was given."""

from __future__ import annotations

from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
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
    """Quote a list for a message, without its middle if it is long.

    If ``things`` is only the start of a longer list, ``count`` is the length of the whole list.
    """
    if count > len(things):
        return f"{', '.join(map(shown, things))} and {count - len(things):,} more"
    some = [*things[:10], ..., *things[-10:]] if len(things) > 21 else things
    return ", ".join("..." if thing is ... else shown(thing) for thing in some)


@contextmanager
def needing_extra(name: str, user: str = "this plot", extra: str = "plot") -> Iterator[None]:
    """Turn a failed import of the package ``name`` into advice to install the extra that has it."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f'{user} needs {name}: run pip install ".[{extra}]" in your clone of cutwater',
            name=name,
        ) from error


class InputError(ValueError):
    """An argument or a file does not describe a valid problem.

    The message says what to change. ``InputError`` is a subclass of ``ValueError``.

    >>> from cutwater import Network
    >>> Network([0], [1], [-1])
    Traceback (most recent call last):
    cutwater.errors.InputError: the capacity of arc 0 (from 0 to 1) is negative: -1
    """


class UnboundedError(InputError):
    """The problem has no finite answer, as when a path from source to sink has no limit.

    The attribute ``path`` lists the nodes or cells that cause this: a path of infinite capacity, a
    cycle of negative cost, or a node of infinite weight. The list is empty if ``global_min_cut``
    raised the error. ``UnboundedError`` is a subclass of ``InputError``.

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
    """No flow or assignment meets all the supplies, demands and bounds.

    The error names a set of nodes that must send more than can leave the set, or must receive more
    than can reach it. The message says which. The attributes are:

    - ``nodes``: that set, as a frozenset. For ``assign`` and ``transport``, it holds rows or
      columns.
    - ``shortfall``: the amount that cannot be sent or received.
    - ``arcs``: the arcs into or out of the set whose bounds are at fault. They are listed by index,
      or as edges for a NetworkX graph.

    If supply and demand have different totals, ``shortfall`` is the difference. ``nodes`` then
    holds the senders if the supply is larger, and otherwise the receivers. ``InfeasibleError`` is a
    subclass of ``InputError``.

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


class UnequalTotals(InfeasibleError):
    """Supply and demand have different totals.

    ``fact`` states the totals. The message adds to it what a caller of the library can do.
    """

    def __init__(self, fact: str, remedy: str, nodes: frozenset[object], shortfall: Any) -> None:
        super().__init__(f"{fact}. {remedy}", nodes, shortfall)
        self.fact, self.remedy = fact, remedy

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.fact, self.remedy, self.nodes, self.shortfall)


class VerificationError(Exception):
    """A solution breaks a rule of its problem, or its proof does not show that it is the best.

    The ``verify()`` method of a result raises this error. In the example, the result has been
    changed after it was found.

    >>> from cutwater import escape
    >>> out = escape([[1]], [[1]], jump=1)
    >>> out.routes.clear()
    >>> out.verify()
    Traceback (most recent call last):
    cutwater.errors.VerificationError: 1 are said to escape, by 0 routes
    """


class WrongPrices(VerificationError):
    """A flow is legal, but the prices of its nodes do not prove it cheapest."""

    def __str__(self) -> str:
        return f"legal but not proved best: {super().__str__()}"
