"""``cutwater generate``."""

import os
from argparse import Namespace
from collections.abc import Iterable

from cutwater import generate
from cutwater.choices import BOARD_FAMILIES, NETWORK_FAMILIES, ROOM_FAMILIES, require_choice
from cutwater.cli.case_options import chosen_cases
from cutwater.cli.output import Output
from cutwater.contest import suites
from cutwater.contest.cases import Case
from cutwater.errors import InputError
from cutwater.formats.problems import (
    write_icpc_rooms,
    write_network,
    write_obstacles,
    write_room,
    write_weights,
)
from cutwater.limits import MAX_CELLS, require_at_most

_FOR_ONE_PROBLEM = "size cols family density max_weight jump max_height rooms degree max_capacity"


def run(options: Namespace, output: Output) -> str:
    if options.suite:
        for name in _FOR_ONE_PROBLEM.split():
            if getattr(options, name) is not None:
                option = f"--{name.replace('_', '-')}"
                raise InputError(f"--suite chooses its own tests: leave out {option}")
        return _write_suite(chosen_cases(suites, options), options.suite, output)
    if options.size is None:
        raise InputError("give --size N for one problem, or --suite DIR for a set of tests")
    if options.piece or options.metric:
        raise InputError(
            "--piece and --metric set the answers of --suite, and change no problem: leave them "
            "out, or use --suite DIR"
        )
    if options.rooms and options.format != "icpc":
        raise InputError("only the ICPC layout holds several rooms: add --format icpc")
    return _problem(options)


def _problem(options: Namespace) -> str:
    shape, family = (options.size, options.cols or options.size), options.family or "random"
    density = 0.2 if options.density is None else options.density
    if options.problem == "flow":
        require_choice(family, NETWORK_FAMILIES, "--family")
        nodes, widest = options.size, options.max_capacity or 100
        arcs = generate.network(family, nodes, options.seed, options.degree or 3, widest)
        return write_network(nodes, arcs, 0, nodes - 1, options.format or "dimacs")
    if options.problem == "knights":
        require_choice(family, BOARD_FAMILIES, "--family")
        free = generate.board(family, shape, options.seed, density)
        if options.max_weight:
            return write_weights(generate.weights(free, options.seed, options.max_weight))
        return write_obstacles(free)
    require_choice(family, ROOM_FAMILIES, "--family")
    usual_jump = {"metric-trap": 3, "pins": 1, "tight": 3}.get(family, 2)
    jump, count = usual_jump if options.jump is None else options.jump, options.rooms or 1
    require_at_most(count * shape[0] * shape[1], MAX_CELLS, "cells")
    rooms = [
        (*generate.room(family, shape, seed, density, jump, options.max_height or 3), jump)
        for seed in (options.seed + (number << 96) for number in range(count))
    ]
    return write_icpc_rooms(rooms) if options.format == "icpc" else write_room(*rooms[0])


def _write_suite(tests: Iterable[tuple[str, Case]], folder: str, output: Output) -> str:
    """Write each test and its verified answer. Returns a line that describes each test."""
    output.add_folder(folder)
    if any(name.endswith((".in", ".ans")) for name in os.listdir(folder)):
        raise InputError(f"{folder} already holds tests: delete them, or name another folder")
    lines = []
    for number, (purpose, case) in enumerate(tests, 1):
        for suffix, text in ((".in", case.text()), (".ans", f"{case.judge().full_answer}\n")):
            output.add(os.path.join(folder, f"{number:02}{suffix}"), [text.encode()])
        lines.append(f"{number:02}  {purpose}\n")
    return "".join(lines)
