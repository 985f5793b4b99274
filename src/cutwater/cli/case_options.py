"""Reads the options that give a setter's limits, and those that say which problems to make."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Protocol, TypeVar

from cutwater.boards.moves import moves_of
from cutwater.choices import Metric, require_choice
from cutwater.cli.parser import LIMITS, given_options, key_of
from cutwater.contest.statement import USUAL_SIZE, Limits
from cutwater.errors import InputError
from cutwater.limits import MAX_ARCS, MAX_CELLS, MAX_NODES, require_at_most

Item_co = TypeVar("Item_co", covariant=True)

_GREATEST_AMOUNT = 10**18  # Tests are made in signed 64-bit integers.


class Maker(Protocol[Item_co]):
    """The functions that the modules ``sampling`` and ``suites`` both have."""

    def boards(self, seed: int, limits: Limits, piece: object, reach: int) -> Iterator[Item_co]: ...
    def rooms(self, seed: int, limits: Limits, metric: Metric) -> Iterator[Item_co]: ...
    def icpc_rooms(self, seed: int, limits: Limits, metric: Metric) -> Iterator[Item_co]: ...
    def networks(self, seed: int, limits: Limits) -> Iterator[Item_co]: ...


def chosen_cases(maker: Maker[Item_co], options: Namespace) -> Iterator[Item_co]:
    seed, limits = options.seed, limits_of(options)
    if options.problem == "knights":
        piece = options.piece or "knight"
        return maker.boards(seed, limits, piece, max(map(max, moves_of(piece))))
    if options.problem == "lizards":
        make = maker.icpc_rooms if limits.layout == "icpc" else maker.rooms
        return make(seed, limits, options.metric or "euclidean")
    return maker.networks(seed, limits)


def limits_of(options: Namespace) -> Limits:
    given, problem = given_options(options, LIMITS), options.problem
    size = given.get("--size", USUAL_SIZE[problem])
    fields = {key_of(option): limit for option, limit in given.items()}
    limits = Limits(_layout(options), size, size)._replace(**fields)
    if problem == "knights" and options.cols:
        raise InputError("the boards of these tests are square: leave out --cols")
    if options.rooms and limits.layout != "icpc":
        raise InputError("only the ICPC layout holds several rooms: add --format icpc")
    if limits.max_height > 9:
        raise InputError("these tests write each height as one digit: give --max-height 9 or less")
    if not limits.jump:
        raise InputError("the jumps in these tests start at 1: give --jump 1 or more")
    for option in ("--max-weight", "--max-capacity", "--jump"):
        if given.get(option, 0) > _GREATEST_AMOUNT:
            raise InputError(f"{option} can be at most 10^18")
    if problem != "flow":
        rooms = limits.rooms if limits.layout == "icpc" else 1
        require_at_most(rooms * size * limits.cols, MAX_CELLS, "cells")
    elif size < 2:
        raise InputError("a network has a source and a sink: give --size 2 or more")
    require_at_most(size, MAX_NODES, "nodes")
    require_at_most(limits.max_arcs, MAX_ARCS, "arcs")
    return limits


def _layout(options: Namespace) -> str:
    if options.problem == "knights":
        layout = "weights" if options.max_weight else "obstacles"
        if options.format not in (None, layout):
            raise InputError(
                "a test is in the layout weights with --max-weight W, and in the layout obstacles "
                "without it: leave out --format"
            )
        return layout
    choices = ("judge", "dimacs") if options.problem == "flow" else ("icpc",)
    if options.format:
        require_choice(options.format, choices, "--format")
    return options.format or ("judge" if options.problem == "flow" else "room")
