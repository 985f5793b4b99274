"""The usual links for cutting an image: strong where it is smooth, and weak across its edges."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.geometry import Shape, cell_at, fits, windows
from cutwater.inputs.arrays import as_array
from cutwater.inputs.measures import positive_floats
from cutwater.limits import MAX_OFFSETS, require_at_most
from cutwater.model.grids import has_colours
from cutwater.results import Array

_BLOCK = 2**15  # Work on this many links at a time, so that temporary arrays stay in the cache.


def contrast_links(
    image: object,
    neighbours: int | None = None,
    spacing: object = 1,
    *,
    strength: float = 1,
    sigma: float | None = None,
) -> dict[Shape, Array]:
    """Make ``links`` for ``grid_cut`` that are cheap to cut where an image has an edge.

    These are the links of Boykov and Jolly. Two neighbours whose colours are d apart, and whose
    centres are r apart, get the link ``strength * exp(-d**2 / (2 * sigma**2)) / r``.

    - ``image``: an array of greys, or of colours along its last axis. A cell that is NaN gets links
      of 0.
    - ``neighbours``: how many neighbours a cell has: 4 or 8 in a plane, and 6, 18 or 26 in a
      volume. By default, cells are neighbours if they share a face.
    - ``spacing``: the size of a cell, as one length or as one for each axis.
    - ``strength``: a factor on all the links. A larger one gives a smoother mask.
    - ``sigma``: the difference in colour at which links become weak. The default is the mean of d,
      or a third of it in a volume. That mean leaves out cells that are NaN. It also leaves out a
      background of 0, up to three quarters of the image.

    If the image has three or more axes, a last axis of length 3 or 4 is read as colours. For
    another number of channels, give ``neighbours``, such as 4 for a plane. For a grey volume whose
    last axis has length 3 or 4, give ``neighbours=6`` or three spacings.

    Returns a dict from each offset to an array of links.

    Raises ``InputError`` for a bad argument.

    Time: linear in the number of links.

    >>> contrast_links([[0, 0, 9]], sigma=9)[0, 1].round(2).tolist()
    [[1.0, 0.61]]
    """
    pixels, sizes = _read_pixels(image), positive_floats(spacing, "spacing")
    dimensions, reach = _dimensions(pixels.shape, neighbours, sizes.size if sizes.ndim else None)
    shape, sizes = pixels.shape[:dimensions], np.broadcast_to(sizes, dimensions)
    planes = np.moveaxis(pixels, -1, 0) if dimensions < pixels.ndim else pixels[None]
    offsets = [offset for offset in _offsets(dimensions, reach) if fits(shape, offset)]
    links = {offset: _squared_differences(planes, offset) for offset in offsets}
    width = _usual_sigma(planes, links) if sigma is None else positive_floats(sigma, "sigma", 0)
    variance = float(width) * float(width)
    most = float(positive_floats(strength, "strength", 0))
    if not 0 < variance < math.inf:
        raise InputError(
            "the square of sigma, or of the image's contrast, is beyond the range of floats: "
            "scale the image and sigma to be nearer 1"
        )
    with np.errstate(over="ignore", under="ignore"):
        for offset, squares in links.items():
            factor = most / math.hypot(*(sizes * offset))
            for block in _blocks(squares):
                part = squares[block]
                np.exp(np.divide(part, -2 * variance, out=part), out=part)
                np.fmax(part, 0, out=part)
                part *= factor
    return links


def _squared_differences(planes: Array, offset: Shape) -> Array:
    """The square of d for each pair of cells at this offset. There is a plane for each channel."""
    ones, others = (planes[(slice(None), *ends)] for ends in windows(planes.shape[1:], offset))
    squares = np.empty_like(ones[0], float)
    for block in _blocks(squares):
        part = squares[block]
        np.square(np.subtract(ones[0][block], others[0][block], out=part, dtype=float), out=part)
        for one, other in zip(ones[1:], others[1:], strict=True):
            steps = np.subtract(one[block], other[block], dtype=float)
            part += np.square(steps, out=steps)
    return squares


def _usual_sigma(planes: Array, squared: dict[Shape, Array]) -> float:
    """The mean of d, or a third of it in a volume. It is 1 for a flat image.

    A cut from strokes shrinks to the strokes unless the object's whole outline is cheaper than
    theirs. In a volume that outline is a surface, so even faint edges need links near 0. A root
    mean square would follow the few strongest edges, and leave the faint ones too costly.
    """
    total, pairs, blank, is_blank = 0.0, 0, 0, planes[0] == 0
    for plane in planes[1:]:
        is_blank &= plane == 0
    for offset, squares in squared.items():
        here, there = windows(is_blank.shape, offset)
        pairs += squares.size
        blank += int(np.count_nonzero(is_blank[here] & is_blank[there]))
        for block in _blocks(squares):
            steps = np.sqrt(squares[block])
            if math.isnan(some := float(steps.sum())):
                some, pairs = float(np.nansum(steps)), pairs - int(np.isnan(steps).sum())
            total += some
    # In a drawing of thin lines on 0, most of the counted pairs are edges. They must stay weak.
    count = max(pairs - blank, pairs / 4)
    return total / count / (3 if is_blank.ndim > 2 else 1) if total else 1.0


def _blocks(table: Array) -> Iterator[tuple[slice, ...]]:
    """Indices that split a table into blocks of at most ``_BLOCK`` items, close in memory."""
    cuts = []
    for length, stride in zip(table.shape, table.strides, strict=True):
        step = max(_BLOCK * table.itemsize // (stride or 1), 1)
        cuts.append([slice(start, start + step) for start in range(0, length, step)])
    return itertools.product(*cuts)


def _read_pixels(image: object) -> Array:
    array = as_array(image, "image")
    try:
        if array.dtype.kind not in "biufO" or not array.ndim or not array.shape[-1]:
            raise TypeError
        pixels = array.astype(float) if array.dtype == object else array
    except (TypeError, ValueError, OverflowError):
        raise InputError("image must be an array of real numbers") from None
    extremes = (float(pick.reduce(pixels, axis=None, initial=0)) for pick in (np.fmin, np.fmax))
    if pixels.dtype.kind == "f" and max(map(abs, extremes)) > 1e150:
        cell = cell_at(pixels.shape, int(np.nanargmax(abs(pixels))))
        raise InputError(
            f"image is {pixels[cell]} at {cell}, which is too large: scale the image down, or "
            "use NaN for a cell with no value"
        )
    return pixels


def _dimensions(shape: Shape, neighbours: Any, sizes: int | None) -> tuple[int, int]:
    """Return the number of spatial axes, and along how many of them one offset may move."""
    for dimensions in (len(shape) - 1, len(shape))[:: 1 if has_colours(shape) else -1]:
        counts = list(
            itertools.accumulate(math.comb(dimensions, k) << k for k in range(1, dimensions + 1))
        )
        if (
            dimensions
            and sizes in (None, dimensions)
            and (neighbours is None or neighbours in counts)
        ):
            require_at_most(neighbours or 0, MAX_OFFSETS, "neighbours")
            return dimensions, 1 if neighbours is None else counts.index(neighbours) + 1
    raise InputError(
        f"neighbours={shown(neighbours)} and the spacing do not fit an image of shape {shape}. A "
        "plane has 4 or 8 neighbours and 2 spacings, and a volume has 6, 18 or 26 and 3 spacings"
    )


def _offsets(dimensions: int, reach: int) -> list[Shape]:
    """List the offsets to a cell's neighbours, with only one of each opposite pair."""
    offsets = []
    for count in range(1, reach + 1):
        for axes in itertools.combinations(range(dimensions), count):
            for signs in itertools.product((1, -1), repeat=count - 1):
                steps = dict(zip(axes, (1, *signs), strict=True))
                offsets.append(tuple(steps.get(axis, 0) for axis in range(dimensions)))
    return offsets
