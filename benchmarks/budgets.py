"""The suites that hold one figure under a ceiling: start-up, reading results, memory and scale."""

import gc
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import cutwater
from benchmarks import networks, races, shapes
from benchmarks.peers import PEERS, linear_peer
from benchmarks.timing import Figure, best_time, in_child, peak_bytes, resident
from cutwater import generate
from cutwater.formats.problems import write_obstacles, write_room, write_rows

COMMAND = str(Path(sysconfig.get_path("scripts")) / "cutwater")


def time_process(*arguments, repeats=3):
    return best_time(
        lambda: subprocess.run(arguments, capture_output=True, check=True).stdout, repeats
    )


def _network(arcs, capacities=None):
    given = arcs.capacities if capacities is None else capacities
    return cutwater.max_flow(
        cutwater.Network(arcs.tails, arcs.heads, given, arcs.nodes), arcs.source, arcs.sink
    )


def _board(side, seed, heaviest=None):
    free = generate.board("random", (side, side), seed, 0.2)
    return free if heaviest is None else generate.weights(free, seed, heaviest).astype(np.int64)


def _room(side, seed, jump, density=0.05):
    return *generate.room("random", (side, side), seed, density, jump), jump


def command(seed):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "problem"
        bare = time_process(sys.executable, "-c", "pass", repeats=40)[0]
        room = _room(20, seed, 2, 0.5)
        for problem, size, text, answer in (
            (
                "knights",
                200,
                write_obstacles(_board(200, seed)),
                cutwater.place(_board(200, seed)).value,
            ),
            ("lizards", 20, write_room(*room), cutwater.escape(*room).trapped),
        ):
            path.write_text(text)
            seconds, printed = time_process(COMMAND, problem, path, repeats=40)
            assert int(printed) == answer
            yield Figure(
                f"`cutwater {problem}`, {size}x{size}", seconds / bare, "x `python -c pass`", 3
            )

        arcs = networks.bipartite(np.random.default_rng(seed), 500_000, 8)
        header = (
            f"p max {arcs.nodes} {len(arcs.tails)}\nn {arcs.source + 1} s\nn {arcs.sink + 1} t\n"
        )
        path.write_text(
            header
            + write_rows(np.column_stack((arcs.tails + 1, arcs.heads + 1, arcs.capacities)), "a ")
        )
        script = (
            f"import igraph; g = igraph.Graph.Read_DIMACS({str(path)!r}, directed=True); "
            "print(g.maxflow_value(g['source'], g['target'], 'capacity'))"
        )
        ours, theirs = (
            time_process(COMMAND, "flow", path),
            time_process(sys.executable, "-c", script),
        )
        assert int(ours[1]) == float(theirs[1])
        yield Figure("`cutwater flow`, 5M arcs", ours[0] / theirs[0], "x igraph's process", 0.5)


def calls(seed):
    chain = cutwater.Network([0, 1, 2], [1, 2, 3], [3, 1, 2])
    seconds = best_time(lambda: sum(cutwater.min_cut(chain, 0, 3).value for _ in range(1000)))[0]
    yield Figure("`min_cut` on three arcs", seconds * 1e3, "µs", 25)

    for jump in (1, 2, 4):
        race = races.room_race("", *_room(20, seed, jump, 0.3))
        ours, theirs = (
            best_time(call, 2000)
            for call in (race.solve, PEERS["thinhpf hf lifo"](race.arcs(), False))
        )
        assert ours[1] == theirs[1]
        yield Figure(
            f"`escape`, 20x20, jump {jump} ({ours[0] * 1e6:.0f} µs)",
            ours[0] / theirs[0],
            "x thinhpf",
            1,
        )

    boards = [_board(1500, seed)] * 2
    with ThreadPoolExecutor(2) as pool:
        both = best_time(lambda: list(pool.map(cutwater.place, boards)))[0]
    yield Figure(
        "two boards in two threads",
        both / best_time(lambda: cutwater.place(boards[0]))[0],
        "x one board",
    )

    arcs, graph = networks.bipartite(np.random.default_rng(seed), 15_000, 5, 1, 100), nx.DiGraph()
    graph.add_weighted_edges_from(np.column_stack(arcs[1:4]).tolist(), "capacity")
    problem = graph, arcs.source, arcs.sink
    ours = best_time(lambda: nx.maximum_flow(*problem, backend="cutwater")[0])
    theirs = best_time(lambda: nx.maximum_flow(*problem)[0])
    assert ours[1] == theirs[1]
    yield Figure("NetworkX backend, 0.1M arcs", ours[0] / theirs[0], "x its default", 0.1)


def tables(seed):
    rng = np.random.default_rng(seed)
    ends, capacities = rng.integers(0, 200_000, (2, 10**6)), rng.integers(1, 100, 10**6)
    ids = rng.integers(10**14, 10**15, 200_000)
    for kind, names in (("integer", ids), ("string", np.char.add("n", ids.astype(str)))):
        table = pd.DataFrame({"from": names[ends[0]], "to": names[ends[1]], "mbps": capacities})
        both = pd.concat([table["from"], table["to"]])
        ours, net = best_time(partial(cutwater.Network.from_edges, table))
        theirs, (_, distinct) = best_time(partial(pd.factorize, both))
        assert net.nodes == len(distinct)
        yield Figure(f"`from_edges`, 1M rows of {kind} names", ours / theirs, "x `factorize`", 3)


def parts(seed):
    rng = np.random.default_rng(seed)
    free, weights, room = _board(1000, seed), _board(1000, seed, 100), _room(1000, seed, 2)
    image, levels = networks.image(rng, 450, 450), networks.random_levels(rng, 8000, 42)
    for name, solve, wanted in (
        ("knights", lambda: cutwater.place(free), ["cells", "verify"]),
        ("weighted", lambda: cutwater.place(weights), ["cells", "verify"]),
        ("lizards", lambda: cutwater.escape(*room), ["routes", "bottleneck", "verify"]),
        ("image", lambda: _network(image), ["flows", "paths", "verify"]),
        ("random levels", lambda: _network(levels), ["flows", "paths", "verify"]),
    ):
        gc.collect()
        solving, result = best_time(solve, 1)
        for part in wanted:
            start = time.perf_counter()
            found = getattr(result, part)
            found = found() if callable(found) else found
            seconds = time.perf_counter() - start
            size = (
                f" ({sum(len(nodes) for nodes, _ in found) / 1e6:.1f}M nodes long)"
                if part == "paths"
                else ""
            )
            del found
            yield Figure(f"{name}, `{part}`{size}", seconds, "s", max(solving, 0.2))


def memory(seed):
    for name, make, solve, ceiling in (
        ("knights", lambda side: [_board(side, seed)], cutwater.place, 12),
        ("weighted", lambda side: [_board(side, seed, 100)], cutwater.place, 48),
        ("lizards, jump 2", lambda side: _room(side, seed, 2), cutwater.escape, 64),
    ):
        small, large = (peak_bytes(partial(solve, *make(side))) for side in (1000, 3162))
        yield Figure(f"{name}, 10M cells", large[0] / 3162**2, "bytes a cell", ceiling)
        yield Figure(f"{name}, ten times the cells", large[0] / small[0], "x the memory", 11)
        yield Figure(f"{name}, ten times the cells", large[1] / small[1], "x the time", 20)
    peak = peak_bytes(partial(cutwater.escape, *_room(1500, seed, 40, 0.3)))[0]
    yield Figure("lizards, jump 40", peak / 1500**2, "bytes a cell", 64)
    rng = np.random.default_rng(seed)
    for name, arcs in (
        ("2-D image", networks.image(rng, 1000, 1000)),
        ("random levels", networks.random_levels(rng, 3000, 300)),
        ("open pit", networks.open_pit(rng, 120, 40)),
    ):
        yield Figure(
            name, peak_bytes(partial(_network, arcs))[0] / len(arcs.tails), "bytes an arc", 48
        )


def growth(seed):
    """Ten times the size. Where that takes too long, does any peer do better?"""
    for name in shapes.SHAPES:
        for turn in shapes.turns(name):
            pair = [races.shape_race(name, turn, size, seed) for size in (20_000, 200_000)]
            ours = [in_child(partial(best_time, race.solve, 3)) for race in pair]
            factor, ceiling, unit = ours[1][0] / ours[0][0], 20, "x the time"
            if factor > ceiling:
                peer = linear_peer(*(race.arcs() for race in pair))
                unit += f" ({peer or 'no peer'} is about linear)"
                ceiling = ceiling if peer else None
            yield Figure(pair[1].name, factor, unit, ceiling)


def fewest_jumps(seed):
    """Ten times the cells."""
    for jump, density in ((1, 0.02), (2, 0.01), (2, 0.05), (2, 0.3), (3, 0.1)):
        small, large = (
            best_time(partial(cutwater.escape, *_room(side, seed, jump, density), shortest=True))[0]
            for side in (100, 316)
        )
        title = f"jump {jump}, {density:.0%} occupied, {large * 1e3:.0f} ms on 100,000 cells"
        yield Figure(title, large / small, "x the time", 20)


def files(seed):
    with tempfile.TemporaryDirectory() as folder:
        problem, solution, picture = (
            Path(folder) / name for name in ("problem", "solution", "picture.png")
        )
        for name, text in (
            ("knights", write_obstacles(_board(1000, seed))),
            ("lizards", write_room(*_room(1000, seed, 2))),
        ):
            problem.write_text(text)
            yield Figure(f"{name}, 1000x1000, value", time_process(COMMAND, name, problem)[0], "s")
            yield Figure(
                f"{name}, `--plot`",
                time_process(COMMAND, name, problem, "--plot", picture)[0],
                "s",
                5,
            )
            seconds, saved = time_process(COMMAND, name, problem, "--json")
            solution.write_bytes(saved)
            yield Figure(f"{name}, `--json`", seconds, "s", 5)
            yield Figure(
                f"{name}, `check`", time_process(COMMAND, "check", problem, solution)[0], "s", 5
            )


def huge(seed):
    free = _board(10_000, seed)

    def solve_and_verify():
        solving, best = best_time(lambda: cutwater.place(free), 1)
        solved_peak = resident("VmHWM")
        return solving, best_time(best.verify, 1)[0], solved_peak, resident("VmHWM")

    solving, verifying, solved_peak, peak = in_child(solve_and_verify)
    yield Figure("10,000x10,000 knights, 20% blocked: solve", solving, "s", 30)
    yield Figure("the same: `cells` and `verify`", verifying, "s")
    yield Figure("the same: process peak after solving", solved_peak / 1e9, "GB")
    yield Figure("the same: process peak after verifying", peak / 1e9, "GB", 2)


SUITES = {
    suite.__name__: suite
    for suite in (command, calls, tables, parts, memory, growth, fewest_jumps, files, huge)
}
