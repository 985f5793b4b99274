"""A placement: pieces on a chequered board, or a map of where they stand when it is large."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D

from cutwater.pictures.captions import LONGEST_TOTAL, ROUGHLY, board_title, counted, label
from cutwater.pictures.curves import clearances
from cutwater.pictures.frame import LONGEST_LABEL, Detail, Frame
from cutwater.pictures.legend import Legend
from cutwater.pictures.raster import blend, proportions
from cutwater.pictures.scenes import BoardScene, PairsProof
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
CORNER = 0.28, 0.37  # Where a weight stands beside the pairs, in cells right of and below a centre.
ALONG_A_LINE = np.linspace(0.1, 0.9, 25)[:, None]  # The places at which a charge may be written.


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
    proof = "" if scene.proof is None else f"\n{_subtraction(scene, scene.proof)}"
    frame.set_title(board_title(scene) + proof)


def _subtraction(scene: BoardScene, proof: PairsProof) -> str:
    if scene.weights is None:
        cells, pairs = int(np.count_nonzero(scene.free)), len(proof.ones)
        parts = counted(cells, "cell"), counted(pairs, "pair"), counted(cells - pairs, scene.piece)
        return "{} - {} = {}".format(*parts)
    sums = (label(part, LONGEST_TOTAL // 2) for part in (proof.total, proof.charged, scene.value))
    return "{} in weights - {} in charges = {}".format(*sums)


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
        style: dict[str, Any] = {"size": 0.28, "width": 0.88, "drop": 0.3}
        rise = 0.16
        if scene.proof is not None:
            # The lines of the pairs meet at a cell's centre, so its weight moves to a corner.
            corner = Affine2D().translate(CORNER[0], 0) + frame.ax.transData
            rise, style = 0, {"size": 0.2, "width": 0.4, "drop": CORNER[1], "transform": corner}
            style["path_effects"] = [withStroke(linewidth=3, foreground=WHITE)]
        frame.stamp(scene.cells, piece._replace(size=0.68 * piece.size), scene.piece, (0, -rise))
        frame.write_numbers(weights, scene.cells, weight="bold", **style)
        frame.write_numbers(weights, free & ~scene.cells, **style)
    else:
        frame.stamp(scene.cells, piece, scene.piece)
    if scene.proof is not None and len(scene.proof.ones):
        _paint_pairs(frame, scene.proof, with_charges=weights is not None and labelled)
    frame.legend.swatch(free.any(), meaning, *shades)
    frame.legend.swatch(not free.all(), "obstacle", OBSTACLE)


def _paint_pairs(frame: Frame, proof: PairsProof, with_charges: bool) -> None:
    ends = np.stack((frame.centres(proof.ones), frame.centres(proof.others)), axis=1)
    width = min(frame.cell_points / 14, 2)
    lines = LineCollection(list(ends), colors=[VERMILION], linewidths=width)
    frame.ax.add_collection(lines, autolim=False).set_zorder(frame.next_layer())
    style: dict[str, Any] = {"marker": "o", "color": VERMILION, "markeredgewidth": 0}
    dots = Line2D(*ends.reshape(-1, 2).T, linestyle="none", markersize=3.5 * width, **style)
    frame.ax.add_line(dots).set_zorder(frame.next_layer())
    meaning = "attacking pair, with its charge" if with_charges else "attacking pair"
    frame.legend.key(meaning, Line2D([], [], linewidth=2, **style))
    if with_charges:
        _write_charges(frame, ends, proof.charges)


def _write_charges(frame: Frame, ends: Array, charges: Array) -> None:
    """Write each charge on its line, as far as possible from other lines, pieces and numbers."""
    points = ends[:, :1] + ALONG_A_LINE * (ends[:, 1:] - ends[:, :1])
    cells = frame.centres(np.arange(np.prod(frame.shape)))
    taken = np.vstack([cells, cells + CORNER])
    box = {"boxstyle": "round,pad=0.15", "facecolor": WHITE, "edgecolor": VERMILION, "lw": 0.6}
    for pair, (places, charge) in enumerate(zip(points, charges.tolist(), strict=True)):
        other_lines = np.delete(points, pair, axis=0).reshape(-1, 2)
        # A line is thinner than a number or a piece, so a charge may come closer to it.
        spots = places[:, None]
        room = np.minimum(clearances(spots, taken, 1), 2 * clearances(spots, other_lines, 1))
        place, text = places[room.argmax()], label(charge, LONGEST_LABEL)
        taken = np.vstack([taken, place])
        frame.write(place, text, frame.cell_points * min(0.18, 0.6 / len(text)), INK, bbox=box)
        if text.startswith(ROUGHLY):
            frame.legend.note_rounding()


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
