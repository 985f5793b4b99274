import itertools
import pickle

import numpy as np
import pandas as pd
import pytest

from cutwater import InputError, Network, denoise_tv, graph_cut, label_cut, min_cut

SQUARE = [[0, 1, 2], [2, 1, 3]]


def sides_of(faces):
    sides = (pair for face in faces for pair in itertools.pairwise([*face, face[0]]))
    return sorted({(min(pair), max(pair)) for pair in sides if pair[0] != pair[1]})


def edges_of(net):
    return list(zip(net.tails.tolist(), net.heads.tolist(), strict=True))


@pytest.mark.parametrize("first", [0, 2**16 - 9, 2**16 - 8, 2**20])
@pytest.mark.parametrize("sizes", [[3], [4], [3, 4, 7]])
def test_each_side_is_one_edge(sizes, first):
    rng = np.random.default_rng(0)
    for count in range(20):
        faces = [(first + rng.integers(0, 9, size)).tolist() for size in rng.choice(sizes, count)]
        net = Network.from_faces(faces)
        assert edges_of(net) == sides_of(faces)
        assert net.nodes == max(map(max, faces), default=-1) + 1
        assert (net.capacities == 1).all()


@pytest.mark.parametrize(
    "faces",
    [
        *(np.array(SQUARE, kind) for kind in ("u1", ">i4", "u8", float, object)),
        np.asfortranarray(SQUARE),
        pd.DataFrame(SQUARE),
        tuple(np.array(SQUARE)),
        np.array([[0, 1, 2], [2, 1, 3, 3]], object),
    ],
)
def test_any_container_of_faces(faces):
    assert edges_of(Network.from_faces(faces)) == sides_of(SQUARE)


def test_every_call_sees_the_edges_both_ways():
    rng = np.random.default_rng(0)
    faces, values = rng.integers(0, 12, (15, 3)), rng.integers(0, 30, 14)
    mesh = Network.from_faces(faces, lambda a, b: abs(values[a] - values[b]) % 5, nodes=14)
    matrix = np.zeros((14, 14), int)
    for a, b in sides_of(faces.tolist()):
        matrix[a, b] = matrix[b, a] = abs(values[a] - values[b]) % 5
    costs = rng.integers(0, 9, (14, 2))
    for solve in (
        lambda net: graph_cut(values, 15, net),
        lambda net: label_cut(costs, net),
        lambda net: denoise_tv(values, net),
        lambda net: min_cut(net, [11, 13], [0, 1]),
    ):
        result = solve(pickle.loads(pickle.dumps(mesh)))
        assert (result.value, result.verify()) == (solve(matrix).value, None)


def test_costs_may_cover_vertices_that_no_face_uses():
    cut = graph_cut([0, 0, 0, 9, 0], 4, Network.from_faces(SQUARE))
    assert (cut.mask.tolist(), cut.value) == ([True, True, True, False, True], 6)


def test_a_function_cannot_change_the_edges():
    def capacity(tails, heads):
        tails[:] = heads[:] = 99
        return 2

    assert edges_of(Network.from_faces(SQUARE, capacity)) == sides_of(SQUARE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([3, 0, 1, 2],), "a row of vertex numbers for each face"),
        ((None,), "a row of vertex numbers for each face"),
        (([[0, 1, 2], [0, 1]],), "face 1 has fewer than 3 corners"),
        (([[0, 1, 2, 3], [1, 2, 4, -1]],), "face 1 has the vertex -1.*no padding"),
        ((np.ma.masked_equal([[0, 1, 2, 9]], 9),), "no padding"),
        (([[0, 1, 2.5]],), "is 2.5"),
        (([["a", "b", "c"]],), "list of vertex numbers"),
        (([[[0, 0], [0, 1], [1, 1]]],), "flat list"),
        (([[0, 1, 10**8]],), "nodes=100000001"),
        ((SQUARE, 1, 3), "is 3, but nodes are numbered from 0 to 2"),
        ((SQUARE, [1, 2]), "must hold 5 numbers"),
        ((SQUARE, lambda a, b: a - b), "from 0 to 1"),
        ((SQUARE, [1, 1, np.nan, 1, 1]), "edge from 1 to 2"),
    ],
)
def test_bad_meshes(arguments, message):
    with pytest.raises(InputError, match=message):
        Network.from_faces(*arguments)


@pytest.mark.parametrize(
    "net",
    [
        Network.from_faces([[0, 1, 2]], nodes=3),
        Network([0, 1], [1, 2], 1, nodes=3),
        np.eye(3, k=1),
    ],
)
def test_costs_cannot_add_nodes_to_a_network_that_was_counted(net):
    with pytest.raises(InputError, match="there are 3 nodes"):
        graph_cut([1, 2, 3, 4], 0, net)
    assert len(graph_cut([1, 2, 3, 4], 0, Network.from_faces([[0, 1, 2]])).mask) == 4


def test_vertices_in_place_of_faces_are_named():
    with pytest.raises(InputError, match="not their coordinates"):
        Network.from_faces([[0.0, 0.5, 1.0], [0.25, 1.0, 2.0]])
