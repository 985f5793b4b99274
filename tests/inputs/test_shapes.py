"""Arrays and offsets whose shapes are a mistake, or unusual but meant."""

import math

import numpy as np
import pytest

from cutwater import InputError, Network, grid_cut, max_closure, max_flow, nested_closures, place

PICTURE = np.full((200, 200), 0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grid_cut(PICTURE, 0, links=(1, 50)), r"\(0, 1\): prices"),
        (lambda: grid_cut(PICTURE[..., None], 1 - PICTURE, 0.2), "larger than any array given"),
        (lambda: nested_closures(PICTURE[..., None], PICTURE, offsets=[]), "larger than any"),
        (lambda: max_closure(PICTURE[:8, :9], offsets=[(10, 0), (10, 10)]), "not in metres"),
        (lambda: nested_closures(PICTURE[:8], 1, offsets=[(10, 0)]), "not in metres"),
        (lambda: max_closure(PICTURE[:12, :5], offsets=[(10, 0), (10, 10)]), "not in metres"),
        (lambda: grid_cut(PICTURE[:8], 0, {(10, 0): 1}), "not in metres"),
        (lambda: max_closure(PICTURE, offsets=np.ones((134_478, 2), int)), "offsets: 134,478"),
        (lambda: max_closure(PICTURE, offsets=[(0, 1)] * 134_478), "offsets: 134,478"),
        (lambda: max_closure(PICTURE, offsets=iter(lambda: (0, 1), 0)), "offsets: the limit"),
    ],
)
def test_mistakes_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_grid_of_one_bench_needs_nothing_above_it():
    assert max_closure([[3, -1, 2]], offsets=[(1, 0), (1, 1)]).value == 5


def test_the_most_dimensions():
    most = np.arange(2).reshape((1,) * 29 + (2,))
    cut = grid_cut(most, 0.5, 0.1).update((0,) * 30, 1)
    assert (cut.value, cut.verify()) == (1, None)
    assert max_closure(most, offsets=[(0,) * 29 + (1,)]).verify() is None
    for count in (31, 33 if np.__version__ > "2" else 32):
        for call in (lambda a: grid_cut(a, 0, 1), lambda a: max_closure(a, offsets=[]), place):
            with pytest.raises(InputError, match=f"too many dimensions.*: {count}"):
                call(np.ones((1,) * count))


@pytest.mark.parametrize("dtype", ["i4", "i8", "f8"])
def test_unaligned_arrays_are_copied(dtype):
    array = np.zeros(33, np.uint8)[1:].view(dtype)[:2]
    array[:] = 1, 2
    assert not array.flags.aligned
    assert max_flow(Network([0, 1], array, array), 0, 2).value == 1


@pytest.mark.parametrize("infinity", [math.inf, np.float64("inf"), np.float32("inf")])
def test_one_infinity_for_all_arcs_leaves_integers_as_they_are(infinity):
    net = Network([0, 1], [1, 2], infinity, node_capacities=np.array([9, 3, 9]))
    flow = max_flow(net, 0, 2)
    assert (type(flow.value), flow.flows.dtype) == (int, np.int64)


@pytest.mark.parametrize("mark", ["\u2028", "\u2029", "\x85"])
def test_unicode_line_ends(run, mark):
    lines = ["c pasted from a page", "p max 2 1", "n 1 s", "n 2 t", "a 1 2 5"]
    assert run("flow", "\n".join(lines).replace(" from", f"{mark}from")) == (0, "5\n", "")
    assert run("flow", mark.join(lines) + "\n") == (0, "5\n", "")
