"""Each family does what its name says."""

import hashlib
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from oracles import leaps

from cutwater import InputError, escape, generate, place
from cutwater.choices import BOARD_FAMILIES, NETWORK_FAMILIES, ROOM_FAMILIES

SEEDS = range(6)


def graph_of(cells, moves):
    graph = nx.Graph()
    graph.add_nodes_from(map(tuple, np.argwhere(cells).tolist()))
    near = (
        (cell, (cell[0] + down, cell[1] + right)) for cell in graph for down, right in sorted(moves)
    )
    graph.add_edges_from([(cell, other) for cell, other in near if other in graph])
    return graph


def colour_counts(free):
    return np.bincount(np.argwhere(free).sum(axis=1) % 2, minlength=2)


FAMILIES = {"knights": BOARD_FAMILIES, "lizards": ROOM_FAMILIES, "flow": NETWORK_FAMILIES}
PINNED = {
    "knights random": "a649af107c8d",
    "knights clustered": "b0168e01989f",
    "knights lopsided": "9dc5fdf960f9",
    "knights two-colours": "1151ae71debd",
    "knights long-paths": "4f075bb1000e",
    "knights maze": "314b1b1ff2c0",
    "lizards random": "347857ac8fd9",
    "lizards metric-trap": "3248136af3d9",
    "lizards crowded-rim": "728b69f777a9",
    "lizards maze": "d6a777dd549c",
    "lizards pins": "da5d1deccee4",
    "lizards tight": "244a7f066b49",
    "flow random": "d28ee5b5984d",
    "flow levels": "17fa8626f985",
    "flow grid": "c16e98eeca34",
    "flow matching": "25c0e988dde4",
}


@pytest.mark.parametrize(
    ("problem", "family"), [(problem, name) for problem in FAMILIES for name in FAMILIES[problem]]
)
def test_every_family_is_pinned_and_can_be_read(run, problem, family):
    sizes = ("13", "40") if problem == "flow" else ("13 --cols 17", "40")
    texts = [run(f"generate {problem} --family {family} --seed 5 --size {n}").out for n in sizes]
    assert hashlib.sha256("".join(texts).encode()).hexdigest()[:12] == PINNED[f"{problem} {family}"]
    assert run(problem, texts[0]).out.strip().isdigit()


def test_a_seed_means_the_same_in_every_release(run):
    text = "".join(
        run(f"generate {problem} --size 30 --seed 1").out for problem in ("knights", "lizards")
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "ac6fe1403883fa36"
    assert run("generate knights --size 30 --seed 2").out not in text


def test_options_reach_the_file(run):
    text = run("generate knights --size 9 --max-weight 500 --density 0").out
    weights = np.array(text.split()[2:], int).reshape(9, 9)
    assert 1 <= weights.min() < 250 < weights.max() <= 500
    assert run("knights --format weights", text).out == f"{place(weights).value}\n"
    text = run("generate lizards --size 9 --max-height 40 --jump 4 --density 0").out
    assert text.startswith("9 9 4\n")
    assert run("lizards", text).out == "0\n"


@pytest.mark.parametrize("family", ["random", "clustered", "lopsided", "two-colours"])
def test_density(family):
    assert (~generate.board(family, (400, 400), 1, 0.3)).mean() == pytest.approx(0.3, abs=0.03)


def test_clustered_obstacles_touch():
    blocked = ~generate.board("clustered", (200, 200), 1)
    assert (blocked[1:] & blocked[:-1]).sum() > 0.7 * blocked.sum()


def test_lopsided_obstacles_favour_a_colour():
    light, dark = colour_counts(~generate.board("lopsided", (100, 100), 1))
    assert dark > 1.3 * light


@pytest.mark.parametrize("shape", [(6, 6), (7, 7), (7, 12), (9, 9), (40, 40)])
@pytest.mark.parametrize("density", [0, 0.2, 1])
def test_two_colours_beat_either_one(shape, density):
    for seed in SEEDS:
        free = generate.board("two-colours", shape, seed, density)
        assert place(free).value > colour_counts(free).max()


@pytest.mark.parametrize("size", [8, 13, 30, 61, 200])
def test_long_paths_trap_a_greedy_start(size):
    for seed in SEEDS:
        graph = graph_of(generate.board("long-paths", (size, size), seed), leaps(1, 2))
        chain = nx.shortest_path(graph, *(cell for cell in graph if graph.degree(cell) == 1))
        assert len(chain) == len(graph) == graph.number_of_edges() + 1
        assert len(chain) >= size**2 // 12
        paired = set()
        for cell in graph:
            partners = [other for other in sorted(graph[cell]) if not {cell, other} & paired]
            paired |= {cell, partners[0]} if partners else set()
        # Along a chain, neighbouring unpaired cells are the ends of an augmenting path.
        loose = [index for index, cell in enumerate(chain) if cell not in paired]
        assert size < 30 or max(end - start for start, end in pairwise(loose)) >= 0.7 * len(chain)


def test_mazes_are_connected_corridors():
    for free in (generate.board("maze", (50, 50), 1, 0), generate.room("maze", (50, 50), 1)[0] > 0):
        assert nx.is_connected(graph_of(free, leaps(0, 1)))
        assert not np.lib.stride_tricks.sliding_window_view(free, (4, 4)).all(axis=(2, 3)).any()


@pytest.mark.parametrize(("size", "jump"), [(7, 3), (20, 3), (11, 5), (40, 6)])
def test_the_metric_trap_tells_the_metrics_apart(size, jump):
    for seed in SEEDS:
        room = generate.room("metric-trap", (size, size), seed, jump=jump)
        assert escape(*room, jump, "manhattan").trapped > escape(*room, jump).trapped


def test_a_crowded_rim_makes_lizards_wait_their_turn():
    heights, occupied = generate.room("crowded-rim", (20, 20), 1)
    assert occupied[:2].all()
    assert occupied[:, -2:].all()
    out = escape(heights, occupied, 2)
    assert out.trapped > 0
    assert any(occupied[cell] for route in out.routes for cell in route[1:])


def test_pins_are_a_lattice_on_pillars_of_one():
    heights, pins = generate.room("pins", (40, 40), 1, density=1 / 16)
    assert (heights == 1).all()
    assert set(np.diff(np.flatnonzero(pins[2]))) == {4}


@pytest.mark.parametrize(("size", "jump"), [(20, 3), (20, 1), (60, 2)])
def test_the_flow_decides_a_tight_room(size, jump):
    answers, beyond_counting = [], 0
    for seed in range(30):
        heights, occupied = generate.room("tight", (size, size), seed, jump=jump)
        answers.append(escape(heights, occupied, jump).trapped)
        rim = int(heights.sum()) - int(heights[jump:-jump, jump:-jump].sum())
        beyond_counting += answers[-1] > max(occupied.sum() - rim, 0)
    assert (beyond_counting >= 27, len(set(answers)) >= 8) == (True, True), answers


def test_options_of_networks(run):
    options = f"generate flow --size 50 --family levels --degree 5 --max-capacity {10**19 - 1}"
    dimacs, judge = run(options).out, run(f"{options} --format judge").out
    assert run("flow", dimacs).out == run("flow --format judge", judge).out
    assert int(run("flow", dimacs).out) > 10**19
    assert judge.startswith(f"50 {7 * 6 * 5 + 12} 1 50\n")
    for wrong in ("flow --jump 0", "flow --density 0", "knights --degree 2", "flow --family grid"):
        assert run(f"generate {wrong} --size 3").code == 2


@pytest.mark.parametrize(
    ("make", "arguments", "fault"),
    [
        (generate.board, ("mazes", (9, 9), 0), "family must be one of random, clustered"),
        (generate.room, ("tigth", (9, 9), 0), "family must be one of random, metric-trap"),
        (generate.network, ("layers", 9, 0), "family must be one of random, levels"),
        (generate.board, ("random", (9, 9), -1), "seed must be a whole number of 0 or more"),
        (generate.board, ("random", (9, 0), 0), "a size of 1 or more"),
        (generate.room, ("random", (9, 0), 0), "a size of 1 or more"),
        (generate.weights, (np.ones((2, 2), bool), 0, 0), "heaviest must be"),
        (generate.room, ("tight", (9, 9), 0, 0.2, 2, 0), "tallest must be"),
        (generate.network, ("random", 9, 0, 3, 0), "widest must be"),
    ],
)
def test_a_bad_argument_is_named(make, arguments, fault):
    with pytest.raises(InputError, match=fault):
        make(*arguments)
