"""A lesson: the frames that show how Dinic's method or Edmonds-Karp finds a maximum flow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.calls.flows.augmenting import moments_of
from cutwater.calls.flows.instance import Instance
from cutwater.calls.flows.scene import MOST_ARCS, MOST_NODES
from cutwater.calls.flows.step_scene import NAMES, Moment, floor_of
from cutwater.calls.lessons.story import Event, Panel, story
from cutwater.choices import require_choice
from cutwater.errors import InputError
from cutwater.exact.amounts import Number, number_text
from cutwater.model.network import as_network
from cutwater.pictures.captions import counted
from cutwater.pictures.scenes import Slide
from cutwater.proofs.handed import claimed_value
from cutwater.results import Result, ShowsPublicParts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LONGEST_SIDE, MOST_MOVES, MOST_PATHS = 20, 5000, 200


def lesson(
    net: object,
    source: object,
    sink: object,
    method: Literal["dinic", "edmonds-karp", "both"] = "dinic",
) -> Lesson:
    """Show how a textbook method finds a maximum flow, in pictures with captions.

    - ``net``, ``source``, ``sink``: as for ``augmenting_paths``. The ``network`` of a placement or
      an escape is drawn on its board or room.
    - ``method``: ``"dinic"``, ``"edmonds-karp"``, or ``"both"`` to run them side by side.

    Returns a ``Lesson``.

    Raises the same errors as ``augmenting_paths``. It also raises ``InputError`` if the problem is
    too large to draw: a network may have 64 nodes and 300 arcs, a board or a room may have sides of
    20 cells and 5,000 arcs, and the flow may take 200 paths.

    Time: that of ``augmenting_paths``. A frame is drawn only when you ask for its picture.

    >>> story = lesson([[0, 4], [0, 0]], 0, 1)
    >>> story.value, len(story.frames)
    (4, 7)
    >>> story.frames[-1].caption
    'Dinic: the maximum flow is 4, which equals the minimum cut. It took 1 path.'
    """
    require_choice(method, (*NAMES, "both"), "method")
    return lesson_of(Instance.of(as_network(net), source, sink), method)


def lesson_of(instance: Instance, method: str, base: int = 0) -> Lesson:
    """Build a lesson in which the rows and columns of a board or a room count from ``base``."""
    _require_small(instance)
    runs = [_whole_run(instance, one) for one in NAMES if method in (one, "both")]
    stories = (story(run, in_step=len(runs) > 1) for run in runs)
    frames = tuple(Frame(panels, base) for panels in zip(*stories, strict=True))
    ends = tuple(run[-1] for run in runs)
    return Lesson(ends[0].number(ends[0].total), frames, ends)


def _require_small(instance: Instance) -> None:
    arcs, floor = instance.arcs, floor_of(instance)
    rows = arcs.row_count
    if floor is None:
        is_small = arcs.nodes <= MOST_NODES and rows <= MOST_ARCS
        size = f"this network has {counted(arcs.nodes, 'node')} and {counted(rows, 'arc')}"
        most = f"{MOST_NODES} nodes and {MOST_ARCS} arcs"
    else:
        is_small = max(floor.present.shape) <= LONGEST_SIDE and rows <= MOST_MOVES
        size = "this puzzle is {}x{}, with {}".format(*floor.present.shape, counted(rows, "arc"))
        most = f"{LONGEST_SIDE}x{LONGEST_SIDE} cells and {MOST_MOVES:,} arcs"
    if not is_small:
        raise InputError(
            f"{size}, and a lesson can draw up to {most}: choose a smaller problem, or list its "
            "steps without pictures"
        )


def _whole_run(instance: Instance, method: str) -> list[Moment]:
    moments = list(islice(moments_of(instance, method), MOST_PATHS + 1))
    if moments[-1].step.nodes:
        raise InputError(
            f"this problem takes over {MOST_PATHS} paths, which is too many to watch: choose a "
            "smaller problem, or list its steps without pictures"
        )
    return moments


@dataclass(frozen=True, eq=False, repr=False)
class Frame(metaclass=ShowsPublicParts):
    """One picture of a ``Lesson``, with its caption. Jupyter shows it as that picture.

    >>> frame = lesson([[0, 4], [0, 0]], 0, 1, "both").frames[-1]
    >>> frame.searches
    {'dinic': 2, 'edmonds-karp': 2}
    """

    _panels: tuple[Panel, ...]
    _base: int

    @property
    def caption(self) -> str:
        """Plain text that names the method, and says what just happened."""
        return " ".join(self._captions())

    @property
    def searches(self) -> dict[str, int]:
        """The number of breadth-first searches so far, for each method of the lesson."""
        return {panel.moment.method: panel.searches for panel in self._panels}

    @property
    def arcs_looked_at(self) -> dict[str, int]:
        """How often each method has so far tested whether an arc, or its reverse, has room."""
        return {panel.moment.method: panel.looks for panel in self._panels}

    def plot(self, ax: Any = None, legend: bool = True) -> Any:
        """Draw this frame, and return the matplotlib axes, or a pair of them for ``"both"``.

        - ``ax``: the axes to draw on, or a pair of them for ``"both"``. By default, a new figure is
          made, which also shows the caption.
        - ``legend``: whether to add a legend.

        Drawing needs the ``plot`` extra.
        """
        from cutwater.pictures.lesson_plot import plot_slide

        return plot_slide(self._slide(), ax, legend)

    def _repr_png_(self) -> bytes | None:
        try:
            from cutwater.pictures.lesson_plot import slide_png

            return slide_png(self._slide())
        except ImportError:
            return None

    def __repr__(self) -> str:
        return f"<Frame: {self.caption}>"

    def _captions(self) -> list[str]:
        first = self._panels[0]
        if first.is_shared and len(self._panels) > 1:
            text = f"{' and '.join(NAMES.values())}: {first.sentence()}"
            if first.event is Event.ANSWER:
                dinic, other = (counted(panel.searches, "search") for panel in self._panels)
                text += f" For the same paths, Dinic ran {dinic} and Edmonds-Karp ran {other}."
            return [text]
        return [panel.caption() for panel in self._panels]

    def _slide(self) -> Slide:
        scenes = [panel.scene(self._base) for panel in self._panels]
        return Slide(self._captions(), [panel.title() for panel in self._panels], scenes)


def figure_of(frame: Frame) -> Figure:
    """Draw a frame with its caption, without pyplot. All frames of a lesson have the same size."""
    from cutwater.pictures.lesson_plot import slide_figure

    return slide_figure(frame._slide())


@dataclass(frozen=True, eq=False, repr=False)
class Lesson(Result):
    """The story of a maximum flow in pictures, as ``lesson`` returns.

    Jupyter shows it as a player that steps through the ``frames``.

    >>> lesson([[0, 4], [0, 0]], 0, 1)
    <Lesson of 7 frames, for a flow of value 4>
    """

    value: Number
    """The value of the maximum flow."""
    frames: tuple[Frame, ...]
    """Each ``Frame``, in order: the network, the searches and paths, the cut, and the answer."""
    _ends: tuple[Moment, ...]

    def save(self, path: str | PathLike[str]) -> None:
        """Write all the frames to one file, whose name ends in ``.pdf``, ``.gif`` or ``.html``.

        A PDF has a page for each frame. The web page works offline, and the arrow keys step through
        it. Saving needs the ``plot`` extra.
        """
        from cutwater.pictures.slides import save_slides

        save_slides(path, slides_of(self))

    def verify(self) -> None:
        """Check that each method ends with a legal flow and a cut, which both have this value.

        Raises ``VerificationError`` if the check fails.
        """
        for end in self._ends:
            instance, residuals, unit = end.instance, end.step.residuals, end.unit.denominator
            arcs, reached = instance.arcs, end.step.levels() >= 0
            flows = Claimed(residuals.flows_after(end.step.paths)[: len(arcs.tails)], unit)
            is_cut = reached[arcs.limited] & ~reached[arcs.nodes :]
            side = reached[: arcs.nodes] & ~np.isin(np.arange(arcs.nodes), instance.sinks)
            value = claimed_value(self.value, Fraction(end.total, unit))
            instance.check(value, flows, side, None, arcs.limited[is_cut])

    def _repr_html_(self) -> str | None:
        try:
            from cutwater.pictures.slides import player_html

            return player_html(slides_of(self))
        except ImportError:
            return None

    def __repr__(self) -> str:
        return (
            f"<Lesson of {len(self.frames)} frames, for a flow of value {number_text(self.value)}>"
        )


def slides_of(story: Lesson) -> list[tuple[str, Callable[[], Figure]]]:
    """The caption of each frame, with a function that draws it."""
    return [(frame.caption, partial(figure_of, frame)) for frame in story.frames]
