import importlib
import io
import sys
from decimal import Decimal
from fractions import Fraction

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import cutwater
from cutwater.boards import placement
from cutwater.pictures.plots import plot, render
from cutwater.pictures.raster import highlight, pooled, proportions
from cutwater.pictures.symbols import INK
from cutwater.rooms import escape


@pytest.fixture
def ax():
    return Figure(figsize=(8, 8)).add_subplot()


def crowded_room(rows, cols, **options):
    heights = np.ones((rows, cols), int)
    return cutwater.escape(heights, heights, 1, **options)


def legend(ax):
    return {text.get_text() for text in ax.get_legend().get_texts()}


def labels(ax):
    return sorted(text.get_text() for text in ax.texts)


def test_pieces_stand_on_their_cells(ax):
    best = cutwater.place([[False, True, True], [True, True, True]])
    assert plot(placement.scene_of(best)._replace(base=1), ax) is ax
    assert ax.collections[-1].get_offsets()[:, ::-1].tolist() == (
        (np.argwhere(best.cells) + 1).tolist()
    )
    assert ax.get_title() == "4 knights on the 2x3 board"
    assert ax.yaxis_inverted()


def test_legend_lists_only_what_appears(ax):
    assert legend(cutwater.place(np.ones((3, 3), bool)).plot(ax)) == {"knight", "free cell"}


def test_small_room_shows_heights_and_turns(ax):
    cutwater.escape([[0, 7, 0], [0, 9, 0], [0, 0, 0]], np.arange(9).reshape(3, 3) == 4, 1).plot(ax)
    assert labels(ax) == ["1", "1", "7", "9"]
    assert {"lizard that escapes", "jump", "order of leaving"} <= legend(ax)
    assert "lizard that stays" not in legend(ax)
    top = min(arrow.get_path().vertices[:-1, 1].min() for arrow in ax.patches[1:])
    assert top < -0.5, "the last arrow leaves the room"


def test_the_legend_and_the_routes_can_be_left_out(ax):
    crowded_room(3, 3).plot(ax, legend=False, routes=False)
    assert (ax.get_legend(), len(ax.patches), set(labels(ax))) == (None, 1, {"1"})
    assert ax.get_title().startswith("8 of 9")
    assert cutwater.place([[True]]).plot(ax, legend=False, routes=False).get_legend() is None


def test_no_bottleneck_where_all_escape(ax):
    scene = escape.scene_of(crowded_room(2, 2), 1)
    plot(scene._replace(bottleneck=scene.occupied), ax)
    assert not any("bottleneck" in meaning for meaning in legend(ax))


@pytest.mark.parametrize("side", [4, 30, 70])
@pytest.mark.parametrize("given_exits", [False, True])
def test_every_size_of_room_shows_the_whole_answer(ax, side, given_exits):
    exits = np.eye(side, dtype=bool) if given_exits else None
    shown = legend(crowded_room(side, side, exits=exits).plot(ax))
    assert {"lizard that escapes", "lizard that stays", "bottleneck pillar"} <= shown
    assert ("exit" in shown) == given_exits
    assert ("one jump from outside" in shown) != given_exits


@pytest.mark.parametrize(
    ("weights", "texts"),
    [
        ([Fraction(1, 3), Fraction(2)], ["1/3", "2"]),
        ([Decimal("0.5"), Decimal("1.5")], ["0.5", "1.5"]),
        ([0.25, 1e300], ["0.25", "1e+300"]),
        ([3, 10**5000], ["3", "~1.0e5000"]),
    ],
)
def test_weights_of_every_kind(ax, weights, texts):
    assert labels(cutwater.place([weights]).plot(ax)) == texts


def test_tallest_pillar(ax):
    assert labels(cutwater.escape([[2**64 - 1]], [[0]], 1).plot(ax)) == ["~1.8e19"]
    assert "~ marks a rounded number" in legend(ax)


@pytest.mark.parametrize("unit", [1, 10**400, Fraction(1, 10**400), Decimal("1e400")])
def test_proportions_beyond_the_range_of_floats(unit):
    assert proportions(np.array([0, unit, 4 * unit], object)).tolist() == [0, 0.25, 1]


def test_a_chequered_board_is_averaged_evenly():
    assert (pooled(np.indices((1200, 1200)).sum(axis=0) % 2, 500) == 0.5).all()


def test_a_lone_cell_stays_visible():
    cells = np.zeros((2000, 2000), bool)
    cells[1999, 7] = True
    assert highlight(cells, INK)[..., 3].max() == 255


def test_a_thin_board_is_stretched(ax):
    cutwater.place(np.ones((1, 2000), bool)).plot(ax).apply_aspect()
    assert ax.bbox.height > ax.bbox.width / 10


@pytest.mark.parametrize(
    ("file_format", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_files_depend_on_the_scene_alone(file_format, start, monkeypatch):
    scene = escape.scene_of(crowded_room(3, 3), 1)
    first = render(scene, file_format)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with matplotlib.rc_context({"font.size": 30, "savefig.dpi": 10}):
        assert render(scene, file_format) == first
    assert first.startswith(start)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (1, 1), (300, 2)])
def test_nothing_is_clipped(shape):
    for scene in (
        placement.scene_of(cutwater.place(np.ones(shape, bool))),
        escape.scene_of(crowded_room(*shape), 1),
    ):
        pixels = pyplot.imread(io.BytesIO(render(scene, "png")))
        assert pixels.min() < 1
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 1


def test_text_is_not_parsed_as_mathematics():
    scene = placement.scene_of(cutwater.place([[True]]))._replace(piece=r"$\nonsense$")
    assert rb"<!-- $\nonsense$ -->" in render(scene, "svg")


def test_new_axes_belong_to_pyplot_and_leave_settings_alone():
    pyplot.switch_backend("agg")
    settings = dict(matplotlib.rcParams)
    ax = crowded_room(3, 3).plot()
    assert pyplot.gca() is ax
    pyplot.close(ax.figure)
    assert dict(matplotlib.rcParams) == settings


def test_without_matplotlib_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "cutwater.pictures.plots")
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        importlib.import_module("cutwater.pictures.plots")
