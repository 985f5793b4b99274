"""A placement: pieces on a chequered board, or a map of where they stand when it is large."""

import numpy as np
from matplotlib.axes import Axes

from cutwater.pictures.captions import board_title
from cutwater.pictures.frame import Detail, Frame
from cutwater.pictures.legend import Legend
from cutwater.pictures.raster import blend, proportions
from cutwater.pictures.scenes import BoardScene
from cutwater.pictures.symbols import (
    BLUE,
    CROSS,
    DISC,
    FRAME,
    GREEN,
    INK,
    KNIGHT,
    ORANGE,
    VERMILION,
    WHITE,
    Colour,
    Symbol,
    tint,
)
from cutwater.results import Array

LIGHT_SQUARE, DARK_SQUARE = tint(ORANGE, 0.06), tint(ORANGE, 0.5)
OBSTACLE, DISTANT_OBSTACLE = tint(INK, 0.78), tint(INK, 0.4)
LIGHTEST = 0.2  # The strength of colour that the least weight gets.


def paint_board(ax: Axes, scene: BoardScene, legend: Legend) -> None:
    frame = Frame(ax, legend, scene.free.shape, scene.base)
    rows, cols = scene.free.shape
    dark = (np.arange(rows) % 2)[:, None] != np.arange(cols) % 2
    if frame.detail is Detail.RASTER:
        _paint_map(frame, scene, dark)
    else:
        _paint_pieces(frame, scene, dark)
    if scene.always_and_never is not None and frame.detail is not Detail.RASTER:
        always, never = scene.always_and_never
        frame.stamp(always, Symbol(FRAME, 0.96, GREEN), "in every best placement")
        frame.stamp(never, Symbol(CROSS, 0.3, VERMILION), "in no best placement", (-0.28, -0.28))
    frame.set_title(board_title(scene))


def _paint_pieces(frame: Frame, scene: BoardScene, dark: Array) -> None:
    free, weights = scene.free, scene.weights
    labelled = frame.detail is Detail.LABELS
    layers: list[tuple[Array, Colour]] = [(~free, OBSTACLE)]
    if weights is None:
        layers += [(free & ~dark, LIGHT_SQUARE), (free & dark, DARK_SQUARE)]
        meaning, shades = "free cell", [LIGHT_SQUARE, DARK_SQUARE]
    else:
        heaviest = tint(ORANGE, 0.6)
        layers.append((free * _strengths(scene), heaviest))
        meaning = "weight" if labelled else "free cell"
        meaning, shades = f"{meaning}, darker if heavier", _ramp(scene, heaviest)
    frame.image(blend(layers))
    frame.rule()
    piece = Symbol(KNIGHT, 0.76, BLUE) if scene.piece == "knight" else Symbol(DISC, 0.62, BLUE)
    if weights is not None and labelled:
        frame.stamp(scene.cells, piece._replace(size=0.68 * piece.size), scene.piece, (0, -0.16))
        frame.write_numbers(weights, scene.cells, 0.28, 0.88, drop=0.3, weight="bold")
        frame.write_numbers(weights, free & ~scene.cells, 0.28, 0.88, drop=0.3)
    else:
        frame.stamp(scene.cells, piece, scene.piece)
    frame.legend.swatch(free.any(), meaning, *shades)
    frame.legend.swatch(not free.all(), "obstacle", OBSTACLE)


def _paint_map(frame: Frame, scene: BoardScene, dark: Array) -> None:
    """Draw a large board as an image, with one hue for the pieces on each colour of square.

    Best placements keep to one colour of square over whole regions, so the hues show those regions.
    """
    strengths = _strengths(scene)
    layers: list[tuple[Array, Colour]] = [(~scene.free, DISTANT_OBSTACLE)]
    note = "" if scene.weights is None else ",\ndarker if heavier"
    kinds = [
        (scene.cells & squares, f"{scene.piece} on a {name} square{note}", colour)
        for squares, name, colour in ((~dark, "light", BLUE), (dark, "dark", ORANGE))
    ]
    if scene.always_and_never is not None:
        always, never = scene.always_and_never
        kinds = [(pieces & ~always, meaning, colour) for pieces, meaning, colour in kinds]
        kinds += [
            (always, "in every best placement", GREEN),
            (never, "in no best placement", VERMILION),
        ]
    for pieces, meaning, colour in kinds:
        layers.append((pieces * strengths, colour))
        frame.legend.swatch(pieces.any(), meaning, *_ramp(scene, colour))
    frame.image(blend(layers))
    frame.rule()
    frame.legend.swatch((scene.free & ~scene.cells).any(), "free cell", WHITE)
    frame.legend.swatch(not scene.free.all(), "obstacle", DISTANT_OBSTACLE)


def _strengths(scene: BoardScene) -> Array | float:
    return 1.0 if scene.weights is None else LIGHTEST + (1 - LIGHTEST) * proportions(scene.weights)


def _ramp(scene: BoardScene, colour: Colour) -> list[Colour]:
    strengths = [1] if scene.weights is None else np.linspace(LIGHTEST, 1, 3)
    return [tint(colour, strength) for strength in strengths]
