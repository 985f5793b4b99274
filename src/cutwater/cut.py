"""The base class of the cuts of networks and of grids."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cutwater.results import Result

if TYPE_CHECKING:
    from collections.abc import Callable

    from cutwater.exact.amounts import Number


class Cut(Result):
    """The base class of ``MinCut``, ``GlobalCut``, ``TreeCut`` and ``GridCut``.

    Every cut has a ``value``, which is what the cut costs, and the methods ``verify()`` and
    ``plot()``. The first three classes describe the cut by ``source_side`` and ``arcs``. A
    ``GridCut`` describes it by a ``mask``.

    >>> from cutwater import global_min_cut, grid_cut, min_cut
    >>> pipes = [[0, 5], [2, 0]]
    >>> cuts = min_cut(pipes, 0, 1), global_min_cut(pipes), grid_cut([0, 9], [9, 0], links=3)
    >>> [cut.value for cut in cuts if isinstance(cut, Cut)]
    [5, 2, 3]
    """

    if TYPE_CHECKING:

        @property
        def value(self) -> Number: ...
        @property
        def plot(self) -> Callable[..., Any]: ...
        def verify(self) -> None: ...
