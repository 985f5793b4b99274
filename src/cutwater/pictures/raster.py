"""Turns tables into images.

Large tables are averaged here, because resampling a chequered board gives moire patterns.
"""

import numpy as np

from cutwater.pictures.symbols import Colour
from cutwater.results import Array

# The most blocks each way. A highlight has fewer, so that a single block can be seen.
BLEND_BLOCKS, HIGHLIGHT_BLOCKS = 500, 300


def pooled(table: Array, most_blocks: int) -> Array:
    """The means of blocks of cells, at most ``most_blocks`` each way."""
    table = table.astype(np.float32)
    for axis, length in enumerate(table.shape):
        if length > most_blocks:
            # An even side gives both colours of square the same share of a block.
            side = 2 * -(-length // (2 * most_blocks))
            starts = np.arange(0, length, side)
            sizes = np.diff(starts, append=length)
            table = np.add.reduceat(table, starts, axis) / np.expand_dims(sizes, 1 - axis)
    return table


def blend(layers: list[tuple[Array, Colour]]) -> Array:
    """Mix layers of colour on white, and return an RGB image.

    Each layer is a table of how much of each cell it covers, from 0 to 1, and a colour.
    """
    ink = np.sum(
        [pooled(share, BLEND_BLOCKS)[..., None] * np.subtract(1, hue) for share, hue in layers], 0
    )
    return _as_bytes(1 - ink)


def highlight(cells: Array, colour: Colour) -> Array:
    """An RGBA image of ``cells``, in which a thin line or a lone cell keeps its full colour.

    Cells that are all over the board are left translucent, or they would hide the rest.
    """
    share = pooled(cells, HIGHLIGHT_BLOCKS)
    touched = share > 0
    least_opacity = max(0.0, 1 - 4 * float(touched.mean()))
    image = np.empty((*share.shape, 4))
    image[..., :3], image[..., 3] = colour, np.maximum(share, touched * least_opacity)
    return _as_bytes(image)


def proportions(numbers: Array) -> Array:
    """Scale non-negative numbers of any kind and size to floats, of which the largest is 1."""
    # Dividing first brings numbers of any size into the range of floats.
    return np.asarray(numbers / (numbers.max(initial=0) or 1), float)


def _as_bytes(image: Array) -> Array:
    return np.asarray(np.rint(255 * np.clip(image, 0, 1)), np.uint8)
