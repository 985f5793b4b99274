"""The one problem that the engine solves: move as much excess as possible to deficits."""

from __future__ import annotations

from cutwater.kernels.topologies.neighbours import RIGHT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.arc_list import ArcList
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.grid import Grid


class Problem:
    """A topology, its integer ``capacities``, and each node's ``excess``; negative is a deficit.

    If ``capacities`` is None, the arcs have no limit. If ``excess`` is None, it follows from the
    topology. If ``topology`` is None, the problem exists only as the state's graph.
    """

    __slots__ = ("capacities", "excess", "topology")

    def __init__(
        self,
        topology: ArcList | Cells | Jumps | None,
        capacities: Buffer | None = None,
        excess: Buffer | None = None,
    ) -> None:
        self.topology, self.capacities, self.excess = topology, capacities, excess

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.topology, self.capacities, self.excess)


class Cells:
    """A padded grid, with an arc from each LEFT cell to each present cell at one of ``offsets``.

    The offsets ascend, and the last cell is ABSENT. Every arc leads to a cell of ``head_side``.

    If ``head_side`` is RIGHT and no excess is given, the problem is a matching: each LEFT cell has
    a unit of excess, and each RIGHT cell a unit of deficit. The offsets must then include the
    opposite of each, and the padding must be wide enough for them.
    """

    __slots__ = ("head_side", "offsets", "side")

    def __init__(self, offsets: Buffer, side: Buffer, head_side: int = RIGHT) -> None:
        self.offsets, self.side, self.head_side = offsets, side, head_side


class Jumps:
    """A padded grid with capacities on its cells, which are joined as ``Pillars`` describes.

    The problem's excess is a byte for each cell, and the ``exits`` take any amount. If ``rim`` is
    not 0, it is the longest jump, and the exits are exactly the cells within ``rim`` of the
    outside. Distances to the exits can then be computed without a search.
    """

    __slots__ = ("exits", "grid", "offsets", "rim", "runs")

    def __init__(self, grid: Grid, offsets: Buffer, runs: Buffer, exits: Buffer, rim: int) -> None:
        self.grid, self.offsets, self.runs, self.exits, self.rim = grid, offsets, runs, exits, rim
