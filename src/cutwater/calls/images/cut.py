"""The cheapest way to split the cells of an image, or the nodes of a network, in two."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, cast

import numpy as np

from cutwater.calls.flows.scene import CutParts, network_scene, placed
from cutwater.calls.images.on_lattice import OnLattice
from cutwater.calls.images.on_network import OnNetwork, costs_only
from cutwater.calls.images.scene import grid_scene, is_a_map
from cutwater.calls.images.strokes import Strokes
from cutwater.choices import SIDES, Side, require_choice
from cutwater.cut import Cut
from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, Number, number_text
from cutwater.exact.combining import with_changes
from cutwater.inputs.labels import require_same_labels
from cutwater.model.grid_edits import COSTS, read_costs, read_edit, with_costs_at, with_edit
from cutwater.model.grids import (
    as_table,
    broadcast_shape,
    grid_numbers,
    require_given_shape,
    require_grid,
)
from cutwater.model.links import (
    Groups,
    arcs_within,
    grid_links,
    lattice_links,
    linking_arcs,
    network_links,
    outline_links,
    read_links,
    with_links,
)
from cutwater.model.sites import Sites
from cutwater.pictures.preview import MOST_CELLS, preview
from cutwater.pictures.scenes import Scene
from cutwater.proofs.faults import require_value
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, Marks, lazy


def grid_cut(
    cost_in: object,
    cost_out: object,
    links: object,
    side: Side = "smallest",
    *,
    region: object = None,
) -> GridCut[Array]:
    """Split the cells of an image or a volume into inside and outside, at the least total cost.

    The total is ``cost_in[mask].sum() + cost_out[~mask].sum()``, plus the link between each two
    neighbours of which one is inside and the other outside. Larger links give a smoother mask.

    - ``cost_in``, ``cost_out``: what each cell costs if it is inside, and if it is outside. They
      broadcast to the grid, which may have any number of dimensions. A cost may be negative, and
      ``inf`` forbids that choice.
    - ``links``: what it costs to separate two neighbours, in one of the forms below.
    - ``side``: whether to return the ``"smallest"`` or the ``"largest"`` mask if several are best.
    - ``region``: a boolean array that limits the cut to its True cells. All other cells are False
      in the mask. Their costs and links are never read, so they may be NaN or masked.

    The forms of ``links`` are:

    - One number, such as ``2``, is the link between any two cells that share a face.
    - A dict, such as ``{(0, 1): across, (1, 0): down}``, gives a number or an array for each
      offset. The entry at p is the link between the cells p and ``p + offset``. ``contrast_links``
      makes such a dict from an image.
    - In that dict, a tuple ``(forward, backward)`` gives each direction its own cost. ``forward``
      is paid if p is inside and ``p + offset`` is outside, and ``backward`` in the opposite case.

    Returns a ``GridCut``.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` if every mask costs infinity.

    Time: usually near linear in the number of cells, and cubic at worst.

    >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
    >>> cut.value, cut.mask.tolist()
    (4, [True, True, True, False])
    """
    require_choice(side, SIDES, "side")
    given = {"cost_in": cost_in, "cost_out": cost_out}
    given |= {} if region is None else {"region": region}
    labels = require_same_labels(given)
    tables = {what: as_table(table, what) for what, table in given.items()}
    require_grid(shape := broadcast_shape(**tables), "cost_in or cost_out")
    outline, labels = outline_links(links, shape, labels)
    arrays = [*tables.values(), *(way for ways in outline.values() for way in ways)]
    require_given_shape(shape, arrays, "cost_in and cost_out")
    sites = Sites(shape, labels).within(tables.get("region"), may_box=True)
    costs = _read_costs(sites, tables["cost_in"], tables["cost_out"])
    return GridCut(side, sites, _solve(sites, costs, grid_links(sites, outline)))


def graph_cut(
    cost_in: object,
    cost_out: object,
    net: object,
    side: Side = "smallest",
    *,
    region: object = None,
) -> GridCut:
    """Split the nodes of a network into inside and outside, at the least total cost.

    This solves the problem of ``grid_cut`` on a mesh, on superpixels, or on any other network.

    - ``cost_in``, ``cost_out``: what each node costs if it is inside, and if it is outside. Each is
      an array by node number, a dict or a Series by name, a table of (name, number), or one number
      for all.
    - ``net``: a network, in any form that ``max_flow`` takes, with no costs, lower bounds or node
      capacities. An arc's capacity is paid if its tail is inside and its head is outside. To pay
      both ways, use undirected edges. An unlimited arc is never cut.
    - ``side``: whether to return the ``"smallest"`` or the ``"largest"`` mask if several are best.
    - ``region``: a set of nodes, or a boolean for each node, that limits the cut. The other nodes
      are not in the mask. They need no costs, and their links cost nothing.

    Returns a ``GridCut``. Its ``mask`` is a boolean array if the nodes are the numbers from 0, and
    otherwise a frozenset of the names that are inside.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` if every mask costs infinity.

    Time: the same as ``min_cut``.

    >>> from cutwater import Network
    >>> edges = Network.from_edges([(0, 1, 2), (1, 2, 1)], directed=False)
    >>> cut = graph_cut(cost_in=[0, 2, 9], cost_out=[9, 1, 0], net=edges)
    >>> cut.value, cut.mask.tolist()
    (3, [True, False, False])
    """
    require_choice(side, SIDES, "side")
    sites = Sites.of_network(linking_arcs(net), cost_in, cost_out).within(region)
    costs = _read_costs(sites, *map(sites.table, (cost_in, cost_out), COSTS))
    return GridCut(side, sites, _solve(sites, costs, network_links(sites)))


def _read_costs(sites: Sites, cost_in: Array, cost_out: Array) -> list[Amounts]:
    # Cells of the box outside the region get a cost_in of 1, so that they are not ties.
    return [read_costs(sites, cost_in, "cost_in", fill=1), read_costs(sites, cost_out, "cost_out")]


def _solve(sites: Sites, costs: list[Amounts], links: Groups) -> OnLattice | OnNetwork:
    if sites.is_lattice:
        return OnLattice.of(grid_numbers(costs, lattice_links(sites, links)))
    return OnNetwork.of(costs_only(*costs), links, sites.name)


@dataclass(frozen=True, eq=False, repr=False)
class GridCut(Cut, Generic[Marks]):
    """A cheapest split into inside and outside, as ``grid_cut`` and ``graph_cut`` return.

    ``mask`` says what is inside, and ``value`` is the total cost. ``side`` says which of the best
    masks this is.

    >>> cut = grid_cut(cost_in=[0, 9], cost_out=[9, 0], links=2)
    >>> cut.value, cut.mask.tolist()
    (2, [True, False])
    """

    side: Side
    """Whether this is the ``"smallest"`` or the ``"largest"`` of the best masks."""
    _sites: Sites
    _solved: OnLattice | OnNetwork
    _strokes: Strokes = field(default_factory=Strokes)

    @lazy
    def mask(self) -> Marks:
        """A boolean array, with True for each cell or node that is inside.

        If the nodes of a network have names, this is a frozenset of the names that are inside.
        """
        return cast(Marks, self._sites.index.marked(self._sites.whole(self._marks)))

    @lazy
    def value(self) -> Number:
        """The total cost of the mask, including the links that it cuts."""
        solved = self._solved
        return solved.number(
            solved.least_cost() if isinstance(solved, OnNetwork) else solved.cost_of(self._marks)
        )

    def update(
        self,
        where: object = ...,
        cost_in: object = None,
        cost_out: object = None,
        links: object = None,
    ) -> Self:
        """Return the cut after some cells get new costs or links. This cut does not change.

        - ``where``: the cells to change, as any NumPy index. If the nodes have names, give a name
          or a list of names. The default is every cell. Cells outside the ``region`` are ignored.
        - ``cost_in``, ``cost_out``: the new costs. Each is one number, a number for each cell at
          ``where``, or a whole image from which those cells are taken.
        - ``links``: new values for the links that touch those cells. On a grid, the forms are those
          of ``grid_cut``, and offsets that you leave out keep their links. On a network, give one
          number, or one for each edge of the whole network.

        Whatever you leave out stays as it is, and forced cells stay forced. For new costs, the
        solver starts from this cut, which is usually fast. For new links, it solves afresh.

        >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
        >>> cut.update(1, cost_in=9).mask.tolist(), cut.update(links=0).value
        ([True, False, True, False], 2)
        """
        if cost_in is None and cost_out is None and links is None:
            raise InputError(
                "there is nothing to update: give cost_in=, cost_out= or links=. The first "
                "argument only says which cells to change"
            )
        sites, solved, strokes = self._sites, self._solved, self._strokes
        offsets = [] if links is None or isinstance(links, Mapping) else filter(None, solved.links)
        if any(sum(map(abs, offset)) > 1 for offset in offsets):
            raise InputError(
                "one number sets only the links between cells that share a face, but this grid "
                "has other links too: give the links by their offsets, as a dict"
            )
        edit = read_edit(sites, where, cost_in, cost_out)
        needs_cells = len(strokes.cells) or (links is not None and where is not ...)
        if sites.arcs is None and sites.cells is None and not needs_cells:
            numbers, cells = with_edit(solved.numbers, edit)
        else:
            cells, costs = edit.listed(sites)
            strokes, costs = strokes.edited(cells, costs)
            numbers = with_costs_at(solved.numbers, cells, costs)
        if links is None:
            return replace(self, _solved=solved.with_costs(numbers, cells), _strokes=strokes)
        touched = None if where is ... else cells
        new = with_links(solved.links, read_links(sites, links), sites.own_shape, touched)
        return replace(self, _solved=_solve(sites, [*numbers.costs], new), _strokes=strokes)

    def force(self, where: object, inside: bool | None) -> Self:
        """Return the cut after some cells are forced inside or outside. This cut does not change.

        - ``where``: the cells, as for ``update``.
        - ``inside``: True forces the cells inside, and False forces them outside. None frees cells
          that were forced earlier.

        If a cell is forced twice, the later call wins. Forced cells keep their costs, which still
        count in ``value``.

        >>> cut = grid_cut(cost_in=[0, 3, 0, 9], cost_out=[5, 2, 5, 0], links=1)
        >>> painted = cut.force(slice(0, 2), False)
        >>> painted.mask.tolist(), painted.force(0, None).mask.tolist()
        ([False, False, True, False], [True, False, True, False])
        """
        if inside is not None and not isinstance(inside, bool | np.bool_):
            raise InputError(f"inside must be True, False or None, not {shown(inside)}")
        cells, numbers = read_edit(self._sites, where).listed(self._sites)[0], self._solved.numbers
        strokes, costs = self._strokes.painted(numbers, cells, inside)
        solved = self._solved.with_costs(with_costs_at(numbers, cells, costs), cells)
        return replace(self, _solved=solved, _strokes=strokes)

    def verify(self) -> None:
        """Check that the mask costs ``value``, and that a flow proves no mask cheaper.

        Raises ``VerificationError`` if the check fails.
        """
        sites = self._sites
        mask = sites.index.claimed_marks(self.mask, "mask") if sites.arcs else self.mask
        self._solved.check(marks := sites.taken_back(mask, "b", False, "mask"))
        cost = self._solved.cost_of(marks)
        require_value(claimed_value(self.value, cost), cost, "the mask costs")

    def plot(
        self, image: object = None, ax: Any = None, *, pos: object = None, plane: object = None
    ) -> Any:
        """Draw the mask, alone or as a tint on an image, and return the matplotlib axes.

        - ``image``: the picture on which to tint and outline the mask. It has the shape of the
          mask, or one more axis for RGB or RGBA.
        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``pos``: for a network, the position of each node, as for ``MinCut.plot``. A mesh from
          ``Network.from_faces`` is drawn by its faces, and takes an array of 2 or 3 columns.
        - ``plane``: for a volume, the slice to show, such as ``np.s_[:, :, 40]``. The default is a
          slice through the object.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.plots import plot

        return plot(self._scene(image, pos, plane), ax)

    def _scene(self, image: object = None, pos: object = None, plane: object = None) -> Scene:
        sites, mask = self._sites, self._sites.whole(self._marks)
        if sites.arcs is None or not is_a_map(sites.arcs, image, pos, plane):
            return grid_scene(sites, mask, self.value, image, pos, plane)
        arcs, kept = sites.arcs, arcs_within(sites, sites.arcs)[0]
        links = with_changes(arcs.capacities, kept, self._solved.links[None].forward)
        arcs, is_out = replace(arcs, capacities=links), sites.whole(~self._marks)
        rows = np.flatnonzero(mask[arcs.tails] & is_out[arcs.heads]) // arcs.per_row
        cut = CutParts(source_side=mask, rows=rows, nodes=np.empty(0, int))
        return placed(lambda: network_scene(arcs, "Minimum cut", self.value, cut=cut), arcs, pos)

    def _repr_png_(self) -> bytes | None:
        if self._sites.arcs or not 0 < math.prod(self._sites.shape) <= MOST_CELLS:
            return None
        return preview(self._scene())

    def __repr__(self) -> str:
        return f"<GridCut of value {number_text(self.value)} on {self._sites}>"

    @lazy
    def _marks(self) -> Array:
        return self._solved.side(self.side)
