"""``cutwater generate``."""

from argparse import Namespace

from cutwater import generate
from cutwater.choices import BOARD_FAMILIES, NETWORK_FAMILIES, ROOM_FAMILIES, require_choice
from cutwater.cli.output import Output
from cutwater.cli.parser import given_options
from cutwater.errors import InputError
from cutwater.formats.problems import (
    write_icpc_rooms,
    write_network,
    write_obstacles,
    write_room,
    write_weights,
)
from cutwater.limits import MAX_CELLS, require_at_most


def run(options: Namespace, output: Output) -> str:
    if options.suite:
        for option in given_options(options, ("--family", "--density", "--degree")):
            raise InputError(f"--suite chooses its own tests: leave out {option}")
        from cutwater.cli.suite import write_suite

        return write_suite(options, output)
    if options.size is None:
        raise InputError("give --size N for one problem, or --suite DIR for a set of tests")
    if options.max_arcs or options.max_obstacles is not None:
        raise InputError(
            "--max-arcs and --max-obstacles are limits for --suite: for one problem, use --degree "
            "or --density"
        )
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
