import math
from fractions import Fraction

import numpy as np
import pytest
from oracles import bottleneck_bound, most_escapes_by_play, scipy_escapes, walk_routes

from cutwater import InputError, escape

METHODS = ["auto", "dinic", "edmonds-karp"]
METRICS = ["euclidean", "manhattan", "chebyshev"]


def assert_solved(room, truth, method):
    out = escape(*room, method=method)
    assert (out.escaped, out.trapped) == (truth, room[1].sum() - truth)
    assert len(out.routes) == truth
    assert walk_routes(*room, out.routes) == {
        tuple(cell) for cell in np.argwhere(out.staying).tolist()
    }
    assert bottleneck_bound(*room, out.bottleneck) == truth
    out.verify()


@pytest.mark.parametrize("method", METHODS)
def test_agrees_with_the_real_game(method):
    rng = np.random.default_rng(0)
    for _ in range(200):
        shape = rng.choice([(1, 6), (3, 3), (3, 4), (4, 4), (5, 5)])
        heights = np.zeros(shape, int)
        heights.flat[rng.choice(heights.size, 6, replace=False)] = rng.integers(1, 3, 6)
        occupied = rng.random(shape) < np.where(heights, 0.6, 0.05)
        exits = rng.random(shape) < 0.25 if rng.random() < 0.5 else None
        jump = [0, 1, 1, 1.5, 2, Fraction(9, 4), 3, 50, math.inf][rng.integers(9)]
        room = heights, occupied, jump, str(rng.choice(METRICS)), exits
        assert_solved(room, most_escapes_by_play(*room), method)


@pytest.mark.parametrize("method", METHODS)
def test_agrees_with_scipy(method):
    rng = np.random.default_rng(1)
    for _ in range(60):
        shape = rng.choice([(18, 18), (9, 45), (40, 11)])
        heights = rng.integers(1, rng.choice([2, 4, 30]), shape) * (
            rng.random(shape) < rng.uniform(0.3, 1)
        )
        occupied = rng.random(shape) < rng.choice([0.05, 0.3, 0.9])
        exits = rng.random(shape) < rng.choice([0.01, 0.1]) if rng.random() < 0.4 else None
        room = (
            heights,
            occupied,
            int(rng.choice([1, 1, 2, 2, 3, 4])),
            str(rng.choice(METRICS)),
            exits,
        )
        assert_solved(room, scipy_escapes(*room), method)


@pytest.mark.parametrize("jump", [1, 2, 4, 19, 40])
@pytest.mark.parametrize("occupancy", [0.01, 0.06, 0.5])
def test_large_rooms_verify(jump, occupancy):
    rng = np.random.default_rng(jump)
    heights = rng.integers(0, 4, (150, 170)) * (rng.random((150, 170)) < 2 / jump)
    occupied = rng.random(heights.shape) < occupancy
    escape(heights, occupied, jump).verify()
    escape(heights, occupied, jump, exits=rng.random(heights.shape) < 0.01).verify()


def test_distance_is_euclidean_unless_asked():
    heights = np.zeros((7, 7), int)
    heights[1, 1] = heights[3, 3] = 1
    occupied = np.zeros((7, 7), bool)
    occupied[3, 3] = True
    assert escape(heights, occupied, 3).routes == [[(3, 3), (1, 1)]]
    assert escape(heights, occupied, 3, "manhattan").trapped == 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("height", [2**31, 2**32, 2**63 - 1, 2**64 - 1])
def test_heights_up_to_64_bits(height, method):
    out = escape(
        [[height] * 5] * 4 + [[height, 0, 0, 0, 0]], np.ones((5, 5), bool), 1, method=method
    )
    assert (out.escaped, out.trapped) == (21, 4)
    out.verify()


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i8", "u8", "f4", "O"])
def test_any_dtype_order_or_stride_and_the_input_is_untouched(dtype):
    rng = np.random.default_rng(2)
    tables = rng.integers(0, [[[3]], [[2]]], (2, 20, 26)).astype(dtype)
    tables.flags.writeable = False
    for heights, occupied in (tables, np.asfortranarray(tables), tables[:, ::-1, ::2]):
        out = escape(heights, occupied, np.int8(2))
        assert out.routes == escape(heights.tolist(), occupied.tolist(), 2).routes
        assert out.escaped == scipy_escapes(heights.astype(int), occupied, 2, "euclidean")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)])
def test_rooms_with_no_pillar(shape, method):
    out = escape(np.zeros(shape, int), np.ones(shape, bool), 1, method=method)
    assert (out.escaped, out.trapped, out.routes) == (0, math.prod(shape), [])
    out.verify()


def test_a_jump_longer_than_a_large_room_needs_no_search():
    assert escape(np.ones((900, 900), int), np.ones((900, 900), bool), 10**30).trapped == 0


WIDE = np.broadcast_to(True, (20_000, 20_000))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, -1]], [[0, 0]], 1), r"height at \(0, 1\) is -1"),
        (([[1.5]], [[0]], 1), "whole numbers"),
        (([[2**64]], [[0]], 1), "whole numbers"),
        (([[math.inf]], [[0]], 1), "whole numbers"),
        (([[1]], [[0, 0]], 1), "occupied has shape"),
        (([[1]], [[2]], 1), "True or False"),
        (([[1]], [["L"]], 1), "True or False"),
        (([[1]], [[1]], -1), "0 or more"),
        (([[1]], [[1]], math.nan), "jump is NaN"),
        (([[1]], [[1]], "2"), "not a real number"),
        (([[1]], [[1]], [1, 2]), "not a real number"),
        (([[1]], [[1]], 1, "taxi"), "metric must be"),
        (([[1]], [[1]], 1, "euclidean", [[1], [1]]), "exits has shape"),
        ((WIDE, WIDE, 3000), "cells times jumps"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        escape(*arguments)


def test_a_room_may_be_rows_of_text():
    result = escape(
        ["010", "020", "000"],
        """
        .L.
        .L.
        ...""",
        1,
    )
    assert (result.escaped, result.routes) == (1, [[(0, 1)]])
    with pytest.raises(InputError, match="with no spaces"):
        escape(["1 10"], [[1, 0]], 1)
