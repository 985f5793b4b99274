"""The cheapest way to split the cells of an image, or the nodes of a network, in two."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, cast

import numpy as np

from cutwater.choices import SIDES, Side, require_choice
from cutwater.cut import Cut
from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Number, number_text
from cutwater.grids.layouts import GridLayout, Layout, NetworkLayout, linking_arcs
from cutwater.grids.on_lattice import OnLattice
from cutwater.grids.on_network import OnNetwork, costs_only
from cutwater.grids.scene import grid_scene
from cutwater.grids.strokes import Strokes
from cutwater.inputs.grid_edits import read_edit, read_new_costs, with_costs_at, with_edit
from cutwater.inputs.grids import COSTS, GivenGrid, outline_grid, read_grid
from cutwater.inputs.regions import Region
from cutwater.networks.scene import network_scene, placed
from cutwater.pictures.preview import MOST_CELLS, preview
from cutwater.pictures.scenes import Scene
from cutwater.proofs.faults import require_value
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, Marks, lazy

# A region that fills this share of its box is quicker to solve as a lattice than as a network.
_FULL_ENOUGH = 0.2


def grid_cut(
    cost_in: object,
    cost_out: object,
    links: object,
    side: Side = "smallest",
    *,
    region: object = None,
) -> GridCut[Array]:
    """The mask with the least ``cost_in[mask].sum() + cost_out[~mask].sum()`` plus cut links.

    The costs broadcast to a grid of any number of dimensions, and ``inf`` forbids a choice.
    ``links`` is one number for all cells that share a face, or maps offsets to numbers or arrays.
    The entry at p prices the pair p and p + offset. In a pair ``(forward, backward)``, forward is
    paid when p is in and the other is out. Among ties, ``side`` picks the "smallest" or the
    "largest" mask.

    With a boolean array as ``region``, only those cells are cut. The others, and the links to them,
    are never read, so they may hold NaN. They are False in the mask, and edits to them are ignored.

    Returns a ``GridCut``. Raises ``InputError`` for a bad argument, and ``UnboundedError`` if every
    mask costs infinity. Time: cubic in the cells at worst, and usually near linear.

    >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
    >>> cut.value, cut.mask.tolist()
    (4, [True, True, True, False])
    """
    require_choice(side, SIDES, "side")
    given = outline_grid(cost_in, cost_out, links, region)
    shape = given.shape
    if region is None:
        return GridCut(side, GridLayout(shape, given.labels), OnLattice.of(read_grid(given)))
    cells = Region.of(region, shape)
    is_boxed = len(cells.cells) > _FULL_ENOUGH * cells.inside.size
    layout = GridLayout(shape, given.labels, cells, is_boxed)
    if is_boxed:
        # The other cells of the box cost something to take, or they would all be ties to settle.
        tables = cells.cropped(given.costs[0], outside=1), cells.cropped(given.costs[1])
        box = GivenGrid(cells.inside.shape, None, tables, cells.cropped_links(given.links))
        return GridCut(side, layout, OnLattice.of(read_grid(box, cells.corner)))
    numbers = costs_only(*map(cells.read_costs, given.costs, COSTS))
    return GridCut(side, layout, OnNetwork.of(numbers, layout.read_links(links), cells.name))


def graph_cut(cost_in: object, cost_out: object, net: object, side: Side = "smallest") -> GridCut:
    """``grid_cut`` on any network, such as a mesh or superpixels. Its capacities are the links.

    An arc's capacity is paid when its tail is in and its head is out. ``net`` is as for
    ``max_flow``, so an arc with no capacity is never cut. Each cost is an array by node number, one
    number for all, or a dict or a Series by name. If the nodes are the numbers from 0, ``mask`` is
    a boolean array. Otherwise it is the set of the names that are in.

    Returns a ``GridCut``. Raises what ``grid_cut`` does. Time: that of ``min_cut``.

    >>> from cutwater import Network
    >>> edges = Network.from_edges([(0, 1, 2), (1, 2, 1)], directed=False)
    >>> cut = graph_cut(cost_in=[0, 2, 9], cost_out=[9, 1, 0], net=edges)
    >>> cut.value, cut.mask.tolist()
    (3, [True, False, False])
    """
    require_choice(side, SIDES, "side")
    layout = NetworkLayout.of(linking_arcs(net), cost_in, cost_out)
    numbers = costs_only(*map(layout.read_costs, (cost_in, cost_out), COSTS))
    links = layout.links(layout.arcs.capacities)
    return GridCut(side, layout, OnNetwork.of(numbers, links, layout.arcs.name))


@dataclass(frozen=True, eq=False, repr=False)
class GridCut(Cut, Generic[Marks]):
    """A cheapest mask, of a grid or of a network.

    >>> cut = grid_cut(cost_in=[0, 9], cost_out=[9, 0], links=2)
    >>> cut.value, cut.mask.tolist()
    (2, [True, False])
    """

    side: Side
    _layout: Layout
    _solved: OnLattice | OnNetwork
    _strokes: Strokes = field(default_factory=Strokes)

    @lazy
    def mask(self) -> Marks:
        """True for each cell or node that is in; or the set of their names."""
        return cast(Marks, self._layout.mask_of(self._marks))

    @lazy
    def value(self) -> Number:
        """What the mask costs."""
        return self._solved.number(self._solved.cost_of(self._marks))

    def update(
        self,
        where: object = ...,
        cost_in: object = None,
        cost_out: object = None,
        links: object = None,
    ) -> Self:
        """The cut once the cells at ``where`` have these costs, found from this one.

        ``where`` is any NumPy index or, where nodes have names, a name or a list of names. Each
        cost is for just those cells, or is a whole image from which they are taken. What is left
        out stays as it is, and so does this result.

        ``links`` changes the links that touch those cells, and solves afresh. For a grid it is as
        for ``grid_cut``, and offsets that it leaves out keep their links. For a network it is one
        capacity for all the edges, or one for each.

        >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
        >>> cut.update(1, cost_in=9).mask.tolist(), cut.update(links=0).value
        ([True, False, True, False], 2)
        """
        if cost_in is None and cost_out is None and links is None:
            raise InputError("give cost_in=, cost_out= or links=. The first argument is where")
        offsets = [] if links is None or isinstance(links, Mapping) else self._solved.offsets
        if any(sum(map(abs, offset)) > 1 for offset in offsets):
            raise InputError(
                "one number prices only the faces, so give these links by their offsets"
            )
        layout, solved, strokes = self._layout, self._solved, self._strokes
        needs_cells = len(strokes.cells) or (links is not None and where is not ...)
        if isinstance(layout, GridLayout) and layout.region is None and not needs_cells:
            edit = read_edit(layout.shape, layout.labels, where, cost_in, cost_out)
            numbers, cells = with_edit(solved.numbers, edit)
        else:
            cells, tables = layout.listed(where, cost_in, cost_out)
            strokes, costs = strokes.edited(cells, read_new_costs(tables))
            numbers = with_costs_at(solved.numbers, cells, costs)
        if links is None:
            solved = solved.with_costs(numbers, cells)
        else:
            new: Any = layout.read_links(links)  # The layout reads them in the solver's form.
            solved = solved.with_links(numbers, new, None if where is ... else cells)
        return replace(self, _solved=solved, _strokes=strokes)

    def force(self, where: object, inside: bool | None) -> Self:
        """The cut once the cells at ``where`` must be in (True), must be out (False), or are free.

        ``where`` is as for ``update``. A later stroke paints over an earlier one, and None lifts
        it. The cells keep their costs.

        >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
        >>> painted = cut.force(slice(0, 2), False)
        >>> painted.mask.tolist(), painted.force(0, None).mask.tolist()
        ([False, False, True, False], [True, False, True, False])
        """
        if inside is not None and not isinstance(inside, bool | np.bool_):
            raise InputError(f"a stroke is True, False or None, not {shown(inside)}")
        cells, numbers = self._layout.listed(where)[0], self._solved.numbers
        strokes, costs = self._strokes.painted(numbers, cells, inside)
        solved = self._solved.with_costs(with_costs_at(numbers, cells, costs), cells)
        return replace(self, _solved=solved, _strokes=strokes)

    def verify(self) -> None:
        """Raise ``VerificationError`` unless a flow proves that no mask costs less."""
        self._solved.check(marks := self._layout.marks_of(self.mask))
        cost = self._solved.cost_of(marks)
        require_value(claimed_value(self.value, cost), cost, "the mask costs")

    def plot(self, image: object = None, ax: Any = None, *, pos: object = None) -> Any:
        """Draw the mask, or its outline on an ``image``, and return the matplotlib axes.

        The image has the grid's shape, or one more axis for RGB or RGBA. A volume is shown by one
        slice, which the title names. A network is drawn as for ``MinCut.plot``, with ``pos``.
        """
        from cutwater.pictures.plots import plot

        return plot(self._scene(image, pos), ax, legend=image is None)

    def _scene(self, image: object, pos: object) -> Scene:
        layout, solved, marks = self._layout, self._solved, self._marks
        if isinstance(layout, GridLayout) and pos is None:
            return grid_scene(layout.mask_of(marks), self.value, layout.labels, image)
        if isinstance(layout, GridLayout) or isinstance(solved, OnLattice) or image is not None:
            raise InputError("image= is for a grid, and pos= is for a network")
        arcs = replace(layout.arcs, capacities=solved.links[None].forward)
        rows = np.flatnonzero(marks[arcs.tails] & ~marks[arcs.heads]) // arcs.per_row
        cut = marks, rows, rows[:0]
        return placed(lambda: network_scene(arcs, "Minimum cut", self.value, cut=cut), arcs, pos)

    def _repr_png_(self) -> bytes | None:
        layout = self._layout
        if not isinstance(layout, GridLayout) or not 0 < math.prod(layout.shape) <= MOST_CELLS:
            return None
        return preview(self._scene(None, None))

    def __repr__(self) -> str:
        return f"<GridCut of value {number_text(self.value)} on {self._layout}>"

    @lazy
    def _marks(self) -> Array:
        return self._solved.side(self.side)
