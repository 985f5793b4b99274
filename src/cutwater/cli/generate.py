"""``cutwater generate``."""

from argparse import Namespace

from cutwater import generate
from cutwater.choices import BOARD_FAMILIES, ROOM_FAMILIES, require_choice
from cutwater.cli.files import Output
from cutwater.errors import InputError
from cutwater.formats.problems import write_obstacles, write_room, write_weights


def run(options: Namespace, output: Output) -> str:
    shape, family = (options.size, options.cols or options.size), options.family
    if options.problem == "knights":
        require_choice(family, BOARD_FAMILIES, "--family")
        if options.jump is not None or options.max_height:
            raise InputError("--jump and --max-height are for lizards")
        free = generate.board(family, shape, options.seed, options.density)
        if options.max_weight:
            return write_weights(generate.weights(free, options.seed, options.max_weight))
        return write_obstacles(free)
    require_choice(family, ROOM_FAMILIES, "--family")
    if options.max_weight:
        raise InputError("--max-weight is for knights")
    usual_jump = {"metric-trap": 3, "pins": 1}.get(family, 2)
    jump = usual_jump if options.jump is None else options.jump
    room = generate.room(
        family, shape, options.seed, options.density, jump, options.max_height or 3
    )
    return write_room(*room, jump)
