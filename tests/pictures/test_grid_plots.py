from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from cutwater import InputError, Network, denoise_tv, graph_cut, grid_cut, label_cut
from cutwater.pictures import layers


@pytest.fixture
def ax():
    return Figure().add_subplot()


def cut_of(mask):
    return grid_cut(np.where(mask, -1, 1), 0, 0)


def is_blue(ax):
    pixels = ax.images[0].get_array()
    return np.asarray(pixels[..., 2] > pixels[..., 0])


@pytest.mark.parametrize("mask", [[[1, 0, 0], [1, 1, 0]], [0, 1, 1]])
def test_the_mask_is_drawn(ax, mask):
    assert cut_of(mask).plot(ax=ax) is ax
    assert np.array_equal(is_blue(ax), np.atleast_2d(mask))
    assert f"has {np.sum(mask)} of {np.size(mask)} cells" in ax.get_title()


def test_the_outline_runs_between_the_cells(ax):
    cut_of([[0, 0, 1], [0, 0, 0]]).plot(np.zeros((2, 3)), ax)
    segments = sorted(segment.tolist() for segment in ax.collections[0].get_segments())
    assert segments == [[[1.5, -0.5], [1.5, 0.5]], [[1.5, 0.5], [2.5, 0.5]]]


def test_a_long_outline_is_drawn_as_pixels(ax, monkeypatch):
    monkeypatch.setattr(layers, "MOST_SEGMENTS", 3)
    cut_of(np.eye(4)).plot(np.eye(4), ax)
    assert (len(ax.images), len(ax.collections)) == (3, 0)


@pytest.mark.parametrize(
    ("image", "greens"),
    [
        ([[-5, 15]], [0, 1]),
        ([[np.nan, 7.0]], [0, 0]),
        ([[[0, 51, 0], [0, 102, 0]]], [0.2, 0.4]),
        ([[[0, 0.5, 0, 1], [0, 0.25, 0, 1]]], [0.5, 0.25]),
        ([[[0, 500, 0], [0, 1000, 0]]], [0.5, 1]),
    ],
)
def test_images_of_any_range(ax, image, greens):
    cut_of([[0, 1]]).plot(image, ax).figure.draw_without_rendering()
    assert ax.images[0].get_array()[0, :, 1].tolist() == pytest.approx(greens)


def test_a_volume_shows_the_slice_that_is_most_evenly_split(ax):
    mask = np.zeros((5, 3, 4), bool)
    mask[:, 0], mask[0, 1, 0], mask[:2, 2] = True, True, True
    cut_of(mask).plot(ax=ax)
    assert np.array_equal(is_blue(ax), mask[:, 2])
    assert "[:, 2, :]" in ax.get_title()
    colours = np.random.default_rng(0).random((5, 3, 4, 3))
    assert np.allclose(cut_of(mask).plot(colours, ax).images[1].get_array(), colours[:, 2])


def test_wrong_images_are_refused(ax):
    costs = pd.DataFrame([[1, -1], [1, 1]], ["a", "b"])
    for image, message in (
        (np.zeros((2, 3)), "must have the grid's shape"),
        (ax, "pass ax="),
        ([["a", "b"], ["c", "d"]], "real numbers"),
        (np.full((2, 2), 1j), "real numbers"),
        (costs[::-1], "different indexes"),
    ):
        with pytest.raises(InputError, match=message):
            grid_cut(costs, 0, 0).plot(image, ax)


def labels_of(labels, count, **options):
    return label_cut(-np.eye(count, dtype=int)[labels], 0, **options)


def test_only_the_inside_is_tinted(ax):
    cut_of([[0, 1]]).plot([[3, 4]], ax)
    assert ax.images[1].get_array()[0, :, 3].tolist() == pytest.approx([0, layers.TINT])


def test_labels_tint_a_grey_copy_of_the_image(ax):
    result = labels_of(np.array([[0, 1, 2]]), 3, region=[[True, True, False]])
    under, over = (one.get_array()[0] for one in result.plot([np.tri(3)], ax).images)
    assert under.tolist() == [[0] * 3, pytest.approx([0.5] * 3), [1] * 3]
    assert over[:, 3].tolist() == pytest.approx([layers.TINT, layers.TINT, 0])
    assert over[0].tolist() != over[1].tolist()


@pytest.mark.parametrize("radius", [2, 7])
def test_the_slice_goes_through_the_middle_of_a_ball(radius):
    """The larger ball fills most of its middle slice."""
    centre = np.array([4, 7, 7])[:, None, None, None]
    ball = np.linalg.norm(np.indices((14, 15, 15)) - centre, axis=0) <= radius
    results = [cut_of(ball), labels_of(2 * ball, 3), denoise_tv(ball * 1, 0)]
    results += [cut_of(~ball), denoise_tv(-9 - ball, 0)] if radius == 2 else []
    for result in results:
        assert "[4, :, :]" in result.plot(ax=Figure().add_subplot()).get_title()


def test_the_slice_shows_a_small_label_inside_a_region(ax):
    labels, region = np.zeros((7, 9, 9), int), np.pad(np.ones((5, 7, 7), bool), 1)
    labels[1, 4, 4] = 1
    assert "[1, :, :]" in labels_of(labels, 2, region=region).plot(ax=ax).get_title()


@pytest.mark.parametrize("plane", [1, np.s_[:, -1], np.s_[..., np.int64(2)], np.s_[0, ..., :]])
def test_any_slice_may_be_chosen(plane):
    volume = np.random.default_rng(0).integers(0, 2, (3, 4, 5))
    axes = Figure().subplots(3)
    assert np.array_equal(is_blue(cut_of(volume).plot(ax=axes[0], plane=plane)), volume[plane])
    labels_of(volume, 2).plot(volume, axes[1], plane=plane)
    denoise_tv(volume, 0).plot(axes[2], plane=plane)
    for ax in axes[1:]:
        assert np.array_equal(ax.images[0].get_array()[..., 0], volume[plane])


@pytest.mark.parametrize(
    "plane", [3, True, 1.0, "z", (0, 0), np.s_[:], np.s_[1:, :, 0], np.s_[0, :, :, :], np.ones(3)]
)
def test_what_is_no_slice_is_refused(ax, plane):
    with pytest.raises(InputError, match=r"plane=np.s_\[:, :, 2\]"):
        cut_of(np.ones((3, 4, 5))).plot(ax=ax, plane=plane)
    with pytest.raises(InputError, match="no volume"):
        cut_of(np.ones((3, 4))).plot(ax=ax, plane=plane)


@pytest.mark.parametrize("shape", [(5, 6, 3), (5, 6, 4), (1, 5, 6, 3)])
def test_colours_are_not_drawn_as_slices(ax, shape):
    image = np.random.default_rng(0).random(shape)
    denoise_tv(image, {(0,) * (len(shape) - 2) + (1,): 0}).plot(ax)
    assert np.allclose(ax.images[0].get_array(), image.reshape(shape[-3:]))


def test_many_labels_get_a_colour_bar(ax):
    labels_of(np.array([[0, 5, 39]]), 40).plot(ax=ax).figure.draw_without_rendering()
    assert (ax.get_legend(), ax.child_axes[0].get_ylim()) == (None, (-0.5, 39.5))


@pytest.mark.parametrize(("low", "high", "bars"), [(2, 7, 1), (3, 3, 0), (-1e308, 1e308, 0)])
def test_levels_get_a_colour_bar_if_one_can_show_them(ax, low, high, bars):
    denoise_tv([[low, high]], 0).plot(ax).figure.draw_without_rendering()
    assert [bar.get_ylim() for bar in ax.child_axes] == [(low, high)] * bars


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "about 0.3"),
        (1234567.891, "about 1234568"),
        (2.5, "2.5"),
        (10**12 + 1, "1000000000001"),
    ],
)
def test_titles_round_floats(ax, value, text):
    assert f"cut: {text}\n" in grid_cut([value], [2 * value], 0).plot(ax=ax).get_title()


MESH = Network.from_faces([[0, 1, 2, 3], [1, 4, 2]], 0)
VERTICES = np.array([(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0), (7, 2, 1), (9, 9, 9)])


def test_each_vertex_colours_its_corner_of_each_face(ax):
    patches = graph_cut([0, 9, 9, 9, 0, 0], 4, MESH).plot(ax=ax, pos=VERTICES[:, :2]).collections[0]
    corners = [path.vertices[:4].tolist() for path in patches.get_paths()]
    assert corners[0] == [[0, 0], [2, 0], [2, 2], [0, 2]]
    assert corners[4] == [[4, 0], [5.5, 1], [5, 2], [4, 2]]
    assert (patches.get_facecolors()[:, 0] < 0.5).tolist() == [1, 0, 0, 0, 0, 1, 0]


def test_a_mesh_in_space_is_drawn_on_3d_axes(ax):
    values = np.arange(6)
    cut, labels = graph_cut(values, 2, MESH), label_cut(-np.eye(6, 12), MESH)
    for draw in (
        partial(cut.plot, None),
        partial(cut.plot, values),
        partial(labels.plot, VERTICES),
        denoise_tv(values, MESH).plot,
    ):
        solid = draw(Figure().add_subplot(projection="3d"), pos=VERTICES)
        solid.figure.draw_without_rendering()
        assert len(solid.collections[0].get_paths()) == 7
        with pytest.raises(InputError, match="projection='3d'"):
            draw(ax, pos=VERTICES)
        with pytest.raises(InputError, match="each of the 6 vertices"):
            draw(ax, pos=VERTICES[:5])
