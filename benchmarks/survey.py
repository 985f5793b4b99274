"""Times the calls, parts and commands that have no peer, each at two sizes.

A part is measured against the solve that it belongs to, and a command against ``cutwater`` solving
the same file. The larger input is ten times the smaller, so a part that is not linear stands out.
"""

import tempfile
from collections import deque
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.spatial import Delaunay

import cutwater
from benchmarks import networks, real
from benchmarks.budgets import COMMAND, time_process
from benchmarks.timing import Figure, best_time, in_child
from cutwater import generate
from cutwater.formats.problems import write_obstacles

_FLOW_PARTS = ("flows", "cut", "saturated", "in_every_cut", "in_some_cut", "paths", "verify")


def _read(result, part):
    found = getattr(result, part)
    return found() if callable(found) else found


def _parts(name, solve, parts):
    """Each part is read from a fresh result, so its time includes the parts that it needs."""

    def measure(part):
        solving, result = best_time(solve, 2)
        return solving, best_time(partial(_read, result, part), 1)[0]

    for part in parts:
        solving, reading = in_child(partial(measure, part))
        yield Figure(f"{name}, `{part}` ({reading * 1e3:.1f} ms)", reading / solving, "x the solve")


def _problem(arcs):
    return cutwater.Network(*arcs[1:4], arcs.nodes), arcs.source, arcs.sink


def _networks(rng):
    yield "roads", next(real.roads(rng))[1]
    for side in (150, 475):
        yield f"image of {side}x{side}", networks.image(rng, side, side)
    for width in (100, 1000):
        yield f"levels of {width}", networks.random_levels(rng, width, 100)


def flow_parts(seed):
    for name, arcs in _networks(np.random.default_rng(seed)):
        yield from _parts(name, partial(cutwater.max_flow, *_problem(arcs)), _FLOW_PARTS)


def puzzle_parts(seed):
    for side in (300, 950):
        free = generate.board("random", (side, side), seed, 0.2)
        room = generate.room("random", (side, side), seed, 0.05, 2)
        marks = ("always", "never", "network")
        for name, solve, parts in (
            ("knights", partial(cutwater.place, free), (*marks, "pairs")),
            (
                "weights",
                partial(cutwater.place, generate.weights(free, seed, 99)),
                (*marks, "charges"),
            ),
            (
                "lizards",
                partial(cutwater.escape, *room, 2),
                ("worth_raising", "staying", "network"),
            ),
        ):
            yield from _parts(f"{name} on {side}x{side}", solve, parts)


def textbook_steps(seed):
    """The time of a step, among the first ten thousand."""
    for name, arcs in _networks(np.random.default_rng(seed)):
        for method, most in (("dinic", 10_000), ("edmonds-karp", 300)):

            def walk(arcs=arcs, method=method, most=most):
                steps = islice(cutwater.augmenting_paths(*_problem(arcs), method), most)
                return deque(enumerate(steps, 1), 1)[0][0]

            seconds, count = best_time(walk, 2)
            yield Figure(f"{name}, {method}, {count} steps", seconds / count * 1e6, "µs a step")


def contest_commands(seed):
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder) / "problem", Path(folder) / "answer"
        for problem, size in (
            ("knights", 20),
            ("knights", 1000),
            ("lizards", 20),
            ("lizards", 1000),
            ("flow", 100),
            ("flow", 300_000),
        ):
            making, text = time_process(
                COMMAND, "generate", problem, f"--size={size}", f"--seed={seed}"
            )
            given.write_bytes(text)
            solving, printed = time_process(COMMAND, problem, given)
            answer.write_bytes(printed)
            judging = time_process(COMMAND, "judge", problem, given, answer)[0]
            times = {"generate": making, "judge": judging}
            if problem != "flow":  # Its validator reads another format.
                script = '"$0" judge "$1" --input-validator --size "$2" <"$3"; [ $? = 42 ]'
                times["validator"] = time_process(
                    "sh", "-c", script, COMMAND, problem, str(size), given
                )[0]
            for name, seconds in times.items():
                title = f"{name}, {problem}, size {size} ({seconds:.2f} s)"
                yield Figure(title, seconds / solving, "x solving the file")
        for problem in ("knights", "lizards", "flow"):
            suite = Path(folder) / problem
            seconds = time_process(COMMAND, "generate", problem, "--suite", suite, repeats=1)[0]
            yield Figure(f"`generate {problem} --suite`", seconds, "s")
        yield from _stress(Path(folder))


def _stress(folder):
    """The time for each run includes that of the program, which counts its runs in a log."""
    for problem, options in (("knights", []), ("lizards", []), ("flow", ["--format=judge"])):
        log, program = folder / f"{problem}.log", [COMMAND, problem, *options]
        logged = ["sh", "-c", 'echo >> "$0"; exec "$@"', log, *program]
        seconds = time_process(COMMAND, "stress", problem, "--", *logged, repeats=1)[0]
        runs = len(log.read_text())
        yield Figure(
            f"`stress {problem}` on cutwater, {runs} runs", seconds / runs * 1e3, "ms a run"
        )


def lessons(seed):
    """Dinic's method on two boards, drawn by the library and by the command."""
    with tempfile.TemporaryDirectory() as folder:
        for side, ending in ((4, "pdf"), (4, "gif"), (4, "html"), (10, "html")):
            free = generate.board("random", (side, side), seed, 0.2)
            problem, picture = Path(folder) / "board", Path(folder) / f"lesson.{ending}"
            problem.write_text(write_obstacles(free))
            story = cutwater.lesson(cutwater.place(free).network, "source", "sink")
            command = COMMAND, "knights", problem, "--trace", "--plot", picture
            for way, seconds in (
                ("`save`", best_time(partial(story.save, picture), 2)[0]),
                ("`--trace --plot`", time_process(*command, repeats=1)[0]),
            ):
                title = f"{side}x{side} as {ending}, {len(story.frames)} frames, by {way}"
                yield Figure(title, seconds / len(story.frames), "s a frame")


def mesh_edges(seed):
    rng = np.random.default_rng(seed)
    for vertices in (100, 10_000, 300_000):
        faces = Delaunay(rng.random((vertices, 2))).simplices

        def by_numpy(faces=faces, vertices=vertices):
            ends = faces.astype(int), np.roll(faces, 1, axis=1).astype(int)
            keys = np.sort((np.minimum(*ends) * vertices + np.maximum(*ends)).ravel())
            return np.divmod(keys[np.append(True, keys[1:] != keys[:-1])], vertices)

        ours, net = best_time(partial(cutwater.Network.from_faces, faces), 50)
        theirs, edges = best_time(by_numpy, 50)
        assert np.array_equal((net.tails, net.heads), edges)
        yield Figure(f"{vertices:,} vertices ({ours * 1e3:.2f} ms)", ours / theirs, "x NumPy's")


SUITES = {
    suite.__name__: suite
    for suite in (flow_parts, puzzle_parts, textbook_steps, contest_commands, lessons, mesh_edges)
}
