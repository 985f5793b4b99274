"""What --show and --plot do."""

from __future__ import annotations

import os
import shutil
import sys

from cutwater.cli.output import Output
from cutwater.pictures.scenes import BoardScene, RoomScene, Scene
from cutwater.pictures.terminal import draw_board, draw_room

_PIPE_WIDTH = 1000


def show(scene: BoardScene | RoomScene) -> str:
    on_screen = os.isatty(1)
    colour = on_screen and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if colour and sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # The classic console prints colour codes until told not to.
    width = shutil.get_terminal_size().columns if on_screen else _PIPE_WIDTH
    if isinstance(scene, BoardScene):
        return draw_board(scene, colour, width) + "\n"
    return draw_room(scene, colour, width) + "\n"


def plot(scene: Scene, path: str, output: Output) -> None:
    from cutwater.pictures.plots import render

    output.add(path, [render(scene, path.rpartition(".")[2].lower())])
