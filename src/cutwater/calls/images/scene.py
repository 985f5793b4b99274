"""What a drawing of a mask, of labels or of levels shows, and where it shows it."""

import itertools
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Number
from cutwater.geometry import Shape
from cutwater.inputs.arrays import as_array
from cutwater.inputs.labels import Labels, labels_of, require_same_labels
from cutwater.inputs.measures import finite_floats
from cutwater.model.arcs import Arcs
from cutwater.model.faces import MeshArcs
from cutwater.model.grids import has_colours
from cutwater.model.positions import read_positions
from cutwater.model.sites import Sites
from cutwater.pictures.scenes import GridScene, LabelScene, LevelScene, View
from cutwater.results import Array

Index = tuple[int | slice | None, ...]
_ALL = slice(None)
_LANDSCAPE = (60, 100)  # The proportions of a picture that shows no grid.


def is_a_map(arcs: Arcs, image: object, pos: object, plane: object) -> bool:
    """Whether a network's cut is drawn as nodes and arcs. If not, it is drawn by ``grid_scene``."""
    has_faces = isinstance(arcs, MeshArcs) and pos is not None
    return not has_faces and image is None and plane is None


def grid_scene(
    sites: Sites, mask: Array, value: Number, image: object, pos: object, plane: object
) -> GridScene:
    """Describe a drawing of a mask. A line of cells becomes one row, and a volume one slice."""
    index, view = _view(sites, mask, image, pos, plane)
    return GridScene(mask[index], view, int(np.count_nonzero(mask)), mask.size, value)


def label_scene(
    sites: Sites, flat: Array, count: int, value: Number, image: object, pos: object, plane: object
) -> LabelScene:
    labels = sites.whole(flat.astype(np.int16), -1)
    index, view = _view(sites, labels, image, pos, plane)
    if view.image is not None and view.image.ndim > labels[index].ndim:
        # The image's own colours would be mistaken for those of the labels.
        view = view._replace(image=view.image[..., :3].mean(axis=-1))
    return LabelScene(labels[index], view, count, value)


def level_scene(sites: Sites, flat: Array, value: Number, pos: object, plane: object) -> LevelScene:
    """Describe a drawing of denoised values.

    A last axis that could hold colours is drawn as colours, unless ``plane`` slices an image.
    """
    levels = greys = sites.whole(flat, np.nan)
    if has_colours(levels.shape) and (plane is None or levels.ndim > 3):
        greys = levels[..., :3].max(axis=-1)
    is_known = ~np.isnan(greys)
    middle = (greys[is_known] / is_known.sum()).sum()
    index, view = _view(sites, np.where(is_known, greys > middle, np.int8(-1)), None, pos, plane)
    if levels.ndim == 1 and view.points is None:
        return LevelScene(levels, View(_LANDSCAPE), value)
    return LevelScene(levels[index], view, value)


def _view(
    sites: Sites, parts: Array, image: object, pos: object, plane: object
) -> tuple[Index, View]:
    """Choose the cells to draw. ``parts`` has a label for each cell, or -1 outside the region."""
    arcs = sites.arcs
    if image is not None and arcs and not isinstance(arcs, MeshArcs):
        raise InputError(
            "image= is for a grid, or a mesh from Network.from_faces: leave it out. To draw on "
            "axes of your own, pass ax=..."
        )
    pixels = None if image is None else _read_image(image, parts.shape, sites.labels)
    if plane is not None and parts.ndim <= 2:
        raise InputError("plane= picks a slice of a volume, and this is no volume: leave it out")
    if (pos is None) != (arcs is None):
        raise InputError(
            "a network needs pos= with the position of each node; for a grid, leave pos= out"
        )
    if isinstance(arcs, MeshArcs) and len(arcs.faces.sizes):
        return (), View(_LANDSCAPE, pixels, points=_read_vertices(pos, arcs), mesh=arcs.faces)
    if arcs:
        return (), View(_LANDSCAPE, pixels, points=read_positions(pos, arcs)[0])
    index: Index = (np.newaxis,) * (2 - parts.ndim)
    if parts.ndim > 2:
        index = _through_object(parts) if plane is None else _read_plane(plane, parts.shape)
    text = ", ".join(":" if at == _ALL else str(at) for at in index if at is not None)
    return index, View(parts[index].shape, None if pixels is None else pixels[index], text)


def _read_vertices(pos: object, arcs: MeshArcs) -> Array:
    if isinstance(pos, dict) or labels_of(pos):
        return read_positions(pos, arcs)[0]
    points = finite_floats(pos, "pos", 2)
    if points.shape not in ((arcs.nodes, 2), (arcs.nodes, 3)):
        raise InputError(
            f"pos has shape {points.shape}: give two or three coordinates for each of the "
            f"{arcs.nodes:,} vertices"
        )
    return points


def _read_plane(plane: Any, shape: Shape) -> Index:
    """Read a NumPy index that keeps two whole axes, and spell out its other entries."""
    index = list(plane) if isinstance(plane, tuple) else [plane]
    dots = next((place for place, at in enumerate(index) if at is ...), len(index))
    index[dots : dots + 1] = [_ALL] * (len(shape) - len(index) + (dots < len(index)))
    whole = sum(isinstance(at, slice) and at == _ALL for at in index)
    fixed = sum(
        (type(at) is int or isinstance(at, np.integer)) and -length <= at < length
        for at, length in zip(index, shape, strict=False)
    )
    if (whole, fixed, len(index)) != (2, len(shape) - 2, len(shape)):
        middle = ", ".join(str(length // 2) for length in shape[2:])
        raise InputError(
            f"plane is {shown(plane)}, which is no slice of a grid of shape {shape}: keep two "
            f"whole axes and give a position on each other axis, as in plane=np.s_[:, :, {middle}]"
        )
    return tuple(index)


def _read_image(image: object, shape: tuple[int, ...], labels: Labels | None) -> Array:
    pixels = as_array(image, "image")
    if pixels.shape not in (shape, (*shape, 3), (*shape, 4)):
        raise InputError(
            f"image must have the grid's shape, {shape}, or one more axis for 3 or 4 colours, but "
            f"its shape is {pixels.shape}. To draw on axes of your own, pass ax=..."
        )
    if own := labels_of(image):
        of_cells = Labels(own.axes[: len(shape)], own.dims and own.dims[: len(shape)])
        require_same_labels({"the grid": labels, "image": of_cells})
    try:
        return pixels if pixels.dtype.kind in "biuf" else pixels.astype(object).astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("image must hold real numbers that fit in floats") from None


def _through_object(parts: Array) -> Index:
    """Of the slices along the two longest axes, the one that shows most besides the background.

    A part is the background if it covers two thirds of the volume's surface. Each other part counts
    by the square root of its area, which favours slices that show several parts.
    """
    if not parts.size:
        raise InputError("this grid has no cells, so there is no slice to draw")

    def areas(cells: Array) -> Array:
        return np.bincount(cells.ravel() + 1)

    def shows(index: Index) -> tuple[bool, float]:
        found = areas(parts[index])
        has_outline = np.count_nonzero(found) > 1
        found[0] = found[background[background < len(found)]] = 0
        return bool(has_outline), float(np.sqrt(found).sum())

    surface = np.concatenate([parts.take([0, -1], axis).ravel() for axis in range(parts.ndim)])
    background = np.flatnonzero(3 * areas(surface) > 2 * surface.size)
    kept = np.argsort(parts.shape, kind="stable")[-2:]
    # Of slices that show as much, the one nearest to the middle comes first.
    choices: list[list[Any]] = [
        [_ALL] if axis in kept else sorted(range(length), key=lambda at: abs(at - length // 2))
        for axis, length in enumerate(parts.shape)
    ]
    return tuple(max(itertools.product(*choices), key=shows))
