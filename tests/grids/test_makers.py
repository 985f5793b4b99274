import itertools
import math
import pickle
import tracemalloc

import numpy as np
import pytest

from cutwater import (
    InputError,
    contrast_links,
    grid_cut,
    max_closure,
    nested_closures,
    slope_offsets,
)


@pytest.mark.parametrize(
    ("shape", "dimensions", "neighbours", "spacing"),
    [
        ((6,), 1, None, 1),
        ((4, 5), 2, 8, (2, 3)),
        ((4, 5, 3), 2, None, 1),
        ((4, 5, 3), 3, 6, 1),
        ((4, 3, 7), 2, 4, 1),
        ((3, 4, 5), 3, 18, (1, 2, 0.5)),
        ((3, 2, 4, 2), 3, 26, 1),
    ],
)
def test_contrast_links_follow_their_formula(shape, dimensions, neighbours, spacing):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    links, grid = contrast_links(image, neighbours, spacing, strength=3), shape[:dimensions]
    assert 2 * len(links) == (neighbours or 2 * dimensions)
    squares = {
        offset: [
            ((image[cell].astype(int) - image[other]) ** 2).sum()
            for cell in np.ndindex(grid)
            if (other := tuple(np.add(cell, offset))) in set(np.ndindex(grid))
        ]
        for offset in links
    }
    sigma = np.sqrt(np.concatenate([*squares.values()])).mean() / (3 if dimensions == 3 else 1)
    for offset, table in links.items():
        distance = math.hypot(*np.multiply(offset, spacing))
        assert np.allclose(
            table.ravel(), 3 * np.exp(-np.array(squares[offset]) / 2 / sigma**2) / distance
        )
    grid_cut(np.zeros(grid), 1, links).verify()


def test_a_cell_with_no_value_has_no_links():
    assert contrast_links([[0, 2, math.nan]])[0, 1].tolist() == [[pytest.approx(math.exp(-0.5)), 0]]


def head(side, dimensions):
    """A faint brain in a bright skull, on a background of 0. Also returns each cell's radius."""
    radius = np.linalg.norm(np.indices((side,) * dimensions) - side // 2, axis=0) / side
    greys = np.select([radius < 0.3, radius < 0.36, radius < 0.42], [100, 60, 250])
    return greys + (greys > 0) * np.random.default_rng(0).normal(0, 3, radius.shape), radius


@pytest.mark.parametrize(("side", "dimensions"), [(40, 3), (100, 2)])
@pytest.mark.parametrize("scale", [1e-9, 1, -1e9])
def test_strokes_find_a_faint_object_beside_strong_edges(side, dimensions, scale):
    scan, radius = head(side, dimensions)
    stroke = np.zeros(scan.shape, bool)
    stroke[(slice(side // 2 - 1, side // 2 + 2),) * (dimensions - 1)] = True
    cost_in = np.where((radius > 0.32) & (radius < 0.35), np.inf, 0)
    cost_out = np.where(stroke & (radius < 0.15), np.inf, 0)
    cut = grid_cut(cost_in, cost_out, contrast_links(scale * scan))
    assert np.array_equal(cut.mask, radius < 0.3)


def test_more_masked_background_changes_no_link():
    scan = head(30, 2)[0]
    wider = contrast_links(np.pad(scan, (0, 10)))[0, 1]
    assert np.allclose(wider[:30, :29], contrast_links(scan)[0, 1])


@pytest.mark.parametrize("paper", [0, 255])
@pytest.mark.parametrize("width", [1, 20])
def test_the_edges_of_a_drawing_are_free(paper, width):
    drawing = np.pad(np.full((20, width), 255 - paper), 20, constant_values=paper)
    links = contrast_links(drawing)[0, 1]
    assert np.allclose(links, np.diff(drawing) == 0)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(700, 600, 3), (2, 200_000), (5, 300, 300)])
def test_a_large_image_takes_little_more_memory_than_its_links(shape, order):
    image = np.asarray(np.random.default_rng(0).integers(0, 256, shape, np.uint8), order=order)
    tracemalloc.start()
    links = contrast_links(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * sum(table.nbytes for table in links.values())
    for axis, table in enumerate(contrast_links(image, sigma=90).values()):
        squares = (np.diff(image.astype(int), axis=axis) ** 2).reshape(*table.shape, -1)
        assert np.allclose(table, np.exp(-squares.sum(axis=-1) / 2 / 90**2))


def test_a_flat_image_has_full_links():
    assert contrast_links(np.zeros((1, 3)))[0, 1].tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, math.inf]],), r"inf at \(0, 1\)"),
        (("ab",), "real numbers"),
        ((np.ones((4, 5)), 6), "4 or 8 neighbours"),
        ((np.ones((4, 5)), 4, (1, 2, 3)), "2 spacings"),
        ((np.ones((4, 5)), 4, 0), "above 0"),
    ],
)
def test_bad_images(arguments, message):
    with pytest.raises(InputError, match=message):
        contrast_links(*arguments)


def whole_cone(slopes, size, benches, reach):
    azimuths, angles = zip(*sorted(slopes.items()), strict=True)
    steps = range(-reach, reach + 1)
    for offset in itertools.product(range(1, benches + 1), steps, steps):
        up, north, east = np.multiply(offset, size)
        wall = np.interp(math.degrees(math.atan2(east, north)), azimuths, angles, period=360)
        if math.degrees(math.atan2(up, math.hypot(north, east))) >= wall - 1e-9:
            yield offset


def needed(offsets, start, shape):
    """All that one block needs, through blocks of the model alone."""
    values = np.full(shape, -1)
    values[start] = 10**6
    return max_closure(values, offsets=offsets).members


@pytest.mark.parametrize(
    ("slopes", "size"),
    [({0: 45}, 1), ({0: 33}, (10, 20, 15)), ({20: 35, 100: 60, 250: 42}, (12, 10, 10))],
)
def test_a_slope_needs_just_what_its_cone_needs(slopes, size):
    shape, benches = (9, 17, 17), 6
    offsets, cone = slope_offsets(slopes, size, benches), [*whole_cone(slopes, size, benches, 12)]
    assert set(offsets) <= set(cone)
    for start in [(0, 8, 8), (0, 0, 0), (1, 16, 3)]:
        assert (needed(offsets, start, shape) == needed(cone, start, shape)).all()
    for offset in offsets if len(slopes) == 1 else ():
        others = [other for other in offsets if other != offset]
        assert not needed(others, (0, 8, 8), shape)[tuple(np.add(offset, (0, 8, 8)))]


@pytest.mark.parametrize(
    ("slopes", "size", "shape"),
    [
        ({0: 55}, (5, 25, 25), (30, 11, 11)),
        ({20: 35, 100: 60, 250: 42}, (12, 10, 10), (14, 9, 12)),
        ({0: 45}, (2, 20, 20), (9, 3, 3)),
        ({0: 3}, (10, 1, 1), (3, 5, 4)),
        ({0: 45}, 1, (1, 3, 3)),
    ],
)
def test_by_default_a_slope_holds_up_to_the_top_of_the_model(slopes, size, shape):
    offsets = pickle.loads(pickle.dumps(slope_offsets(slopes, size)))
    cone = [(1, 0, 0), *whole_cone(slopes, size, shape[0] - 1, max(shape[1:]))]
    for start in [(0, shape[1] // 2, shape[2] // 2), (0, 0, 0)]:
        wanted = needed(cone, start, shape)
        assert (needed(offsets, start, shape) == wanted).all()
        gains = np.zeros(shape, int)
        gains[start] = 10**6
        nest = nested_closures(gains, 1, offsets=offsets, factors=[1])
        assert (((nest.shell == 0) == wanted).all(), nest.verify()) == (True, None)


def test_a_slope_in_a_section():
    mined = needed(slope_offsets(45, (1, 10)), (0, 3), (25, 7))
    assert mined.sum(axis=1).tolist() == [1] * 10 + [3] * 10 + [5] * 5
    with pytest.raises(InputError, match=r"two \(up, east\) for a section"):
        needed(slope_offsets(45), (0, 3), (25, 7))


@pytest.mark.parametrize("read", [list, len, np.array, lambda offsets: [(2, 0, 0)] + offsets])  # noqa: RUF005
def test_a_slope_without_benches_is_not_cut_short_to_make_a_list(read):
    with pytest.raises(InputError, match=r"benches=len\(model\)"):
        read(slope_offsets(45))


@pytest.mark.filterwarnings("error")
def test_blocks_of_extreme_sizes():
    for size in (1e308, 5e-324, (1e308,) * 3):
        assert slope_offsets(45, size, 2) == slope_offsets(45, 1, 2)
    for size, count in (((1e308, 1e-308), 4), ((1e-308, 1e308), 2)):
        assert needed(slope_offsets(45, size), (0, 1), (2, 3)).sum() == count
        with pytest.raises(InputError):
            slope_offsets(45, size, 2)


def test_the_wall_in_the_east_has_the_angle_of_azimuth_90():
    assert slope_offsets({90: 20, 270: 90}, (1, 1), 1) == [(1, 0), (1, 1), (1, 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((math.radians(45),), "in degrees"),
        ((91,), "in degrees"),
        (({0: 40, 360: 50},), "two angles"),
        (([40, 50, 45],), "a dict from azimuths"),
        ((45, (2, 20, 20), 8), "benches=10 or more"),
        ((45, -1), "above 0"),
        ((45, 1, 2.5), "whole number"),
        ((45, 1, 10**9), "too many"),
    ],
)
def test_bad_slopes(arguments, message):
    with pytest.raises(InputError, match=message):
        slope_offsets(*arguments)
