"""Axes on which cell (row, col) is centred at x = col + base, y = row + base."""

from enum import Enum, auto
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, AffineDeltaTransform

from cutwater.pictures.captions import ROUGHLY, label
from cutwater.pictures.legend import Legend
from cutwater.pictures.raster import highlight
from cutwater.pictures.symbols import INK, OUTLINE, Colour, Symbol, tint
from cutwater.results import Array

POINTS_PER_INCH = 72
CELL_INCHES, LEAST_INCHES, MOST_INCHES = 0.6, 3.0, 9.0
THINNEST = 1 / 8  # A raster is stretched until its short side is this part of its long side.

# The most cells along the longer side, and the fewest points across a cell, for each detail.
LABELLED_SIDE, LABELLED_POINTS = 24, 15
SYMBOL_SIDE, SYMBOL_POINTS = 64, 5

LONGEST_LABEL = 6
MOST_MARKERS = 1500
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


class Detail(Enum):
    LABELS = auto()
    SYMBOLS = auto()
    RASTER = auto()


def board_inches(shape: tuple[int, ...]) -> Array:
    """The width and height of axes that suit the board."""
    side = max(*shape, 1)
    inches = min(max(CELL_INCHES * (side + 1), LEAST_INCHES), MOST_INCHES)
    return np.asarray(inches * np.maximum((np.array(shape[::-1]) + 2) / (side + 2), THINNEST))


class Frame:
    """Draws a board's cells on matplotlib axes, in as much ``detail`` as their size allows.

    A ``meaning`` argument is the text for the legend. Later drawings cover earlier ones. ``margin``
    is the space round the board, in cells.
    """

    def __init__(
        self, ax: Axes, legend: Legend, shape: tuple[int, ...], base: int, margin: float = 0
    ) -> None:
        self.ax, self.base, self.shape = ax, base, shape
        self.legend, self._depth = legend, 0
        rows, cols = (max(length, 1) for length in shape)
        side = max(rows, cols)
        width, height = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
        pixels = min(width / (cols + 2 * margin), height / (rows + 2 * margin))
        self.cell_points: float = pixels * POINTS_PER_INCH / ax.figure.dpi
        self.detail = _detail(side, self.cell_points)
        spans, pads = np.array([rows, cols], float), np.full(2, float(margin))
        stretch = np.ones(2)
        if self.detail is Detail.RASTER:
            stretch = np.maximum(THINNEST * side / spans, 1)
            pads = margin * side / SYMBOL_SIDE / stretch
        self.pads = pads  # The margin, in rows and in columns.
        self._edge = base - 0.5
        ax.set_ylim(self._edge + rows + pads[0], self._edge - pads[0])
        ax.set_xlim(self._edge - pads[1], self._edge + cols + pads[1])
        ax.set_aspect(stretch[0] / stretch[1])
        self._number_axes(spans * stretch / side)

    def next_layer(self) -> float:
        """A z-order above everything drawn so far, and below the legend."""
        self._depth += 1
        return self._depth / 100

    def centres(self, cells: Array) -> Array:
        """The (x, y) of flat cells."""
        rows, cols = divmod(cells, max(self.shape[1], 1))
        return np.asarray(np.column_stack([cols, rows]) + self.base, float)

    def image(self, pixels: Array, interpolation: str = "none") -> None:
        if pixels.size:
            rows, cols = self.shape
            self.ax.imshow(
                pixels,
                extent=(self._edge, self._edge + cols, self._edge + rows, self._edge),
                origin="upper",
                aspect=self.ax.get_aspect(),
                interpolation=interpolation,
                zorder=self.next_layer(),
            )

    def rule(self) -> None:
        """Outline the board, and its cells if they are large."""
        rows, cols = self.shape
        edge = self._edge
        if self.detail is Detail.LABELS:
            style: dict[str, Any] = {"color": "white", "lw": 0.8, "zorder": self.next_layer()}
            self.ax.hlines(edge + np.arange(1, rows), edge, edge + cols, **style)
            self.ax.vlines(edge + np.arange(1, cols), edge, edge + rows, **style)
        outline = Rectangle((edge, edge), cols, rows, fill=False, edgecolor=OUTLINE, linewidth=1)
        outline.set(zorder=self.next_layer(), clip_on=False)
        self.ax.add_patch(outline)

    def stamp(
        self, cells: Array, symbol: Symbol, meaning: str, shift: tuple[float, float] = (0, 0)
    ) -> None:
        """Put a symbol on each cell marked True, moved by ``shift`` cells right and down."""
        places = self.centres(np.flatnonzero(cells)) + shift
        if not len(places):
            return
        if self.detail is not Detail.RASTER:
            self._scaled_symbols(places, symbol)
        elif len(places) <= MOST_MARKERS:
            # The fewer the markers, the larger they must be for the eye to find them.
            points = symbol.size * max(self.cell_points, 4.5, 15 / len(places) ** 0.17)
            self.ax.add_line(markers(symbol, points, places)).set_zorder(self.next_layer())
        else:
            self.image(highlight(cells, symbol.fill))
            self.legend.swatch(True, meaning, symbol.fill)
            return
        close_up = self.detail is Detail.LABELS
        self.legend.key(meaning, markers(symbol, min(30 * symbol.size, 13) if close_up else 9))

    def write(self, place: Array, text: str, points: float, colour: Colour, **style: Any) -> None:
        style |= {"ha": "center", "va": "center_baseline", "clip_on": True, **LITERAL}
        self.ax.text(place[0], place[1], text, size=points, color=colour, zorder=2, **style)

    def write_numbers(
        self, numbers: Array, cells: Array, size: float, width: float, drop: float = 0, **style: Any
    ) -> None:
        """Write the numbers of the marked cells, ``drop`` cells below their centres.

        The text is ``size`` cells high, or smaller if it would be more than ``width`` cells wide.
        """
        places = self.centres(np.flatnonzero(cells)) + np.array([0, drop])
        for place, number in zip(places, numbers[cells].tolist(), strict=True):
            text = label(number, LONGEST_LABEL)
            # A digit is about two thirds as wide as its type is high.
            points = self.cell_points * min(size, 1.5 * width / len(text))
            self.write(place, text, points, INK, **style)
            if text.startswith(ROUGHLY):
                self.legend.note_rounding()

    def set_title(self, title: str) -> None:
        self.ax.set_title(title, size=12, pad=10, **LITERAL)

    def _scaled_symbols(self, places: Array, symbol: Symbol) -> None:
        """Draw symbols whose size is in cells, so that they follow a zoom or a change of layout."""
        cell_to_pixels = AffineDeltaTransform(self.ax.transData)  # type: ignore[arg-type]
        # Older versions of matplotlib do not update this transform when ``transData`` changes.
        cell_to_pixels.set_children(self.ax.transData)
        symbols = PathCollection(
            [symbol.shape.transformed(Affine2D().scale(symbol.size, -symbol.size))],
            offsets=places,
            offset_transform=self.ax.transData,
            transform=cell_to_pixels,
            facecolors=[symbol.fill],
            edgecolors=[symbol.edge or symbol.fill],
            linewidths=min(self.cell_points / 30, 1) if symbol.edge else 0,
            zorder=self.next_layer(),
        )
        self.ax.add_collection(symbols, autolim=False)

    def _number_axes(self, proportions: Array) -> None:
        self.ax.set_frame_on(False)
        self.ax.grid(False)
        self.ax.tick_params(length=0, labelsize=9, labelcolor=tint(INK, 0.8))
        self.ax.ticklabel_format(style="plain", useOffset=False, useMathText=False)
        axes = self.ax.yaxis, self.ax.xaxis
        for axis, length, proportion in zip(axes, self.shape, proportions, strict=True):
            ticks = np.arange(length) + self.base
            if self.detail is not Detail.LABELS and length > 1:
                locator = MaxNLocator(max(round(10 * proportion), 2), steps=[1, 2, 5, 10])
                ticks = np.intersect1d(ticks, locator.tick_values(ticks[0], ticks[-1]))
                ticks = np.union1d(ticks, [self.base]).astype(int)
            axis.set_ticks(ticks)


def _detail(side: int, cell_points: float) -> Detail:
    if side <= LABELLED_SIDE and cell_points >= LABELLED_POINTS:
        return Detail.LABELS
    if side <= SYMBOL_SIDE and cell_points >= SYMBOL_POINTS:
        return Detail.SYMBOLS
    return Detail.RASTER


def markers(symbol: Symbol, points: float, places: Array | None = None) -> Line2D:
    x, y = ([], []) if places is None else places.T
    return Line2D(
        x,
        y,
        linestyle="none",
        marker=symbol.shape,
        markersize=points,
        markerfacecolor=symbol.fill,
        markeredgecolor=symbol.edge or symbol.fill,
        markeredgewidth=points / 14 if symbol.edge else 0,
    )
