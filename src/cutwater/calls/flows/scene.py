"""What a drawing of a network shows, and the methods by which a result draws it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, Number
from cutwater.model.arcs import Arcs
from cutwater.model.positions import read_positions
from cutwater.pictures import preview
from cutwater.pictures.scenes import MapScene, NetworkScene
from cutwater.results import Array

MOST_NODES, MOST_ARCS = 64, 300


class CutParts(NamedTuple):
    """A cut, with its nodes and rows given by number."""

    source_side: Array
    rows: Array
    nodes: Array


class Drawable:
    """Gives a result on a network its ``plot``, and its picture in Jupyter."""

    if TYPE_CHECKING:  # Each result supplies these.

        def _drawn_arcs(self) -> Arcs: ...
        def _scene(self) -> NetworkScene: ...

    def plot(self, ax: Any = None, legend: bool = True, *, pos: object = None) -> Any:
        """Draw this result on its network, and return the matplotlib axes.

        - ``ax``: the axes to draw on. By default, a new figure is made.
        - ``legend``: whether to add a legend.
        - ``pos``: the position ``(x, y)`` of each node, as an array, a dict or a DataFrame. The
          network is then drawn as a map, in which width shows the flow and colour shows the cut.

        Drawing needs the ``plot`` extra. Without ``pos``, a network of over 64 nodes or 300 arcs
        raises ``InputError``.
        """
        scene = placed(self._scene, self._drawn_arcs(), pos)
        from cutwater.pictures.plots import plot

        return plot(scene, ax, legend)

    def _repr_png_(self) -> bytes | None:
        return preview.preview(self._scene()) if is_small(self._drawn_arcs()) else None


def placed(scene: Callable[[], NetworkScene], arcs: Arcs, pos: object) -> NetworkScene | MapScene:
    """Return the scene as a map if ``pos`` is given. Otherwise the network must be small."""
    if pos is None or not arcs.nodes:
        require_drawable(arcs)
        return scene()
    return MapScene(scene(), *read_positions(pos, arcs))


def is_small(arcs: Arcs) -> bool:
    """Whether a notebook should show the network as a picture."""
    return 0 < arcs.nodes <= preview.MOST_NODES and len(arcs.tails) <= preview.MOST_ARCS


def scene_of(result: Drawable) -> NetworkScene:
    require_drawable(result._drawn_arcs())
    return result._scene()


def map_of(result: Drawable, points: Array, is_geographic: bool) -> MapScene:
    return MapScene(result._scene(), points, is_geographic)


def require_drawable(arcs: Arcs) -> None:
    rows = arcs.row_count
    if not arcs.nodes:
        raise InputError("this network has no nodes, so there is nothing to draw")
    if arcs.nodes > MOST_NODES or rows > MOST_ARCS:
        raise InputError(
            f"this network has {arcs.nodes:,} nodes and {rows:,} arcs, and a drawing can be read "
            f"with up to {MOST_NODES} and {MOST_ARCS}: list its cut or its flows, or "
            "give coordinates, as columns x and y of the sites or in Python to plot(pos=...)"
        )


def network_scene(
    arcs: Arcs,
    title: str,
    value: Number,
    *,
    flows: Array | None = None,
    ends: tuple[Array, Array] | None = None,
    cut: CutParts | None = None,
    costs: Amounts | None = None,
    supplies: Amounts | None = None,
) -> NetworkScene:
    """Describe a network with whichever of these parts a result has.

    ``flows`` has a number for each row. ``ends`` holds the sources and the sinks.
    """
    nothing = arcs.tails[:0]
    sources, sinks = ends or (nothing, nothing)
    side, cut_rows, cut_nodes = cut or (None, nothing, nothing)
    rows = drawn_rows(arcs, flows, cut_rows)
    drawn = rows * arcs.per_row
    tails, heads = arcs.tails[drawn], arcs.heads[drawn]
    signed = np.zeros(len(rows), int) if flows is None else flows[rows]
    backward = np.asarray(signed < 0, bool)  # Each arc points the way that it is used.
    most = arcs.capacities[drawn].numbers().astype(object)
    least = np.zeros_like(most)
    if arcs.lower is not None:
        least = arcs.lower.numbers().astype(object)
        least, most = np.where(backward, (-most, -least), (least, most))
    prices = None if costs is None else costs[drawn].numbers().astype(object)
    if prices is not None and not arcs.is_two_way:
        prices = np.where(backward, -prices, prices)
    return NetworkScene(
        title=title,
        value=value,
        names=list(map(str, arcs.node_names.tolist())),
        limits=dict(zip(arcs.limited.tolist(), arcs.limits.numbers().tolist(), strict=True)),
        supplies=None if supplies is None else supplies.numbers().tolist(),
        sources=sources,
        sinks=sinks,
        source_side=side,
        cut_nodes=cut_nodes,
        tails=np.where(backward, heads, tails),
        heads=np.where(backward, tails, heads),
        flows=None if flows is None else [-flow if flow < 0 else flow for flow in signed.tolist()],
        lower=least.tolist(),
        capacities=most.tolist(),
        costs=None if prices is None else prices.tolist(),
        is_cut=np.isin(rows, cut_rows),
        is_two_way=np.full(len(rows), arcs.is_two_way),
    )


def drawn_rows(arcs: Arcs, flows: Array | None, cut_rows: Array) -> Array:
    """Return the rows to draw.

    An undirected NetworkX edge has a row for each direction. Only one is drawn: the one that
    carries flow or is cut, if either does.
    """
    rows = np.arange(arcs.row_count)
    if not arcs.has_both_ways:
        return rows
    is_shown = np.isin(rows, cut_rows) | (False if flows is None else flows != 0)
    return np.flatnonzero(is_shown | (~is_shown[arcs.opposites(rows)] & (arcs.tails <= arcs.heads)))
