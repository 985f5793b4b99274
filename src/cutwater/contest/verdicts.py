"""Judges an answer in plain text against the optimum, which is found and verified here.

Each judge takes the answer's bytes, and raises ``VerificationError`` with the first fault. Its
``answer`` is short enough for a message, and its ``full_answer`` is an output that it accepts.
"""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import zip_longest

import numpy as np

from cutwater.boards.board import Board
from cutwater.boards.placement import solve_board
from cutwater.calls.costs.cost_results import MinCostFlow
from cutwater.calls.flows.flow import Flow
from cutwater.choices import Method
from cutwater.errors import InputError, VerificationError, shortened, shown
from cutwater.exact.amounts import Number, number_text
from cutwater.formats.numerals import parse_number
from cutwater.formats.rooms import answer_line
from cutwater.formats.text import decode, normalised, quoted
from cutwater.proofs.placement import forbid_illegal_pieces
from cutwater.results import Array
from cutwater.rooms.escape import solve_room
from cutwater.rooms.room import Room


class Unreadable(VerificationError):
    """The output is not in the form of an answer. Some judges call that a presentation error."""


class BoardJudge:
    def __init__(self, board: Board, method: Method = "auto") -> None:
        self.board, self.best = board, solve_board(board, method)
        self.best.verify()
        self.answer = self.full_answer = number_text(self.best.value)

    def judge(self, output: bytes) -> None:
        """Judge the number, and the row and column of each piece if the output lists them."""
        first, *rest = _text(output).split()
        _require_number(first, self.best.value)
        if rest:
            cells, worth = self._read_pieces(rest), self.board.worth
            forbid_illegal_pieces(self.board.statement(), cells)
            total = worth[cells.ravel()].total()
            if total != worth[self.best.cells.ravel()].total():
                measure = "number" if self.board.weights is None else "weigh"
                found = number_text(worth.number(total))
                raise VerificationError(f"the pieces listed {measure} {found}, not {self.answer}")

    def _read_pieces(self, words: list[str]) -> Array:
        for word in words:
            if not (word.isascii() and word.isdigit()) or len(word) > 18:
                raise Unreadable(f"expected a row or a column, not {shown(word)}")
        if len(words) % 2:
            raise Unreadable("the last piece has a row but no column")
        shape, places = self.board.shape, np.array(list(map(int, words))).reshape(-1, 2)
        outside = ((places < 1) | (places > shape)).any(axis=1)
        if outside.any():
            raise VerificationError(
                "the piece on ({}, {}) is off the {}x{} board, whose cells count from 1".format(
                    *places[outside.argmax()], *shape
                )
            )
        cells, counts = np.unique(np.ravel_multi_index((places - 1).T, shape), return_counts=True)
        if counts.max() > 1:
            row, col = divmod(cells[np.argmax(counts > 1)], shape[1])
            raise VerificationError(f"two pieces stand on ({row + 1}, {col + 1})")
        marks = np.zeros(shape, bool)
        marks.flat[cells] = True
        return marks


class RoomJudge:
    def __init__(self, rooms: list[Room], icpc: bool, method: Method = "auto") -> None:
        self.icpc, self.trapped = icpc, []
        for room in rooms:
            out = solve_room(room, method)
            out.verify()
            self.trapped.append(out.trapped)
        self.lines = [answer_line(count, case, icpc) for case, count in enumerate(self.trapped, 1)]
        self.answer = f"all {len(rooms)} sentences" if len(rooms) > 1 else self.lines[0]
        self.full_answer = "\n".join(self.lines)

    def judge(self, output: bytes) -> None:
        if not self.icpc:
            return _require_number_alone(output, self.trapped[0])
        lines = [" ".join(line.split()) for line in _text(output).splitlines() if line.strip()]
        for found, right in zip_longest(lines, self.lines):
            if found is None:
                raise Unreadable(f"the output ends before {shown(right)}")
            if right is None:
                raise Unreadable(f"there is more after the last case: {shown(found)}")
            if found != right:
                raise VerificationError(f"expected {shown(right)}, not {shown(found)}")

    def judge_words(self, output: bytes, flags: list[str]) -> None:
        """Compare sentences as the default validator of the problem package format does.

        Case and white space do not matter, unless that validator's ``flags`` say so.
        """
        answer = f"{self.full_answer}\n".encode()
        token = rb"\S+|\s+" if "space_change_sensitive" in flags else rb"\S+"
        fold = bytes if "case_sensitive" in flags else bytes.lower
        found = (word[0] for word in re.finditer(token, output))
        for word, right in zip_longest(found, re.finditer(token, answer)):
            if right is None:
                raise Unreadable(f"there is more after the last case: {quoted(word)}")
            if word is None or fold(word) != fold(right[0]):
                sentence = self.lines[answer.count(b"\n", 0, right.start())]
                instead = "but the output ends" if word is None else f"not {quoted(word)}"
                raise VerificationError(
                    f"expected {quoted(right[0])} in {shown(sentence)}, {instead}"
                )


class FlowJudge:
    def __init__(self, best: Flow | MinCostFlow) -> None:
        self.best = best
        best.verify()
        self.answer = self.full_answer = number_text(best.value)

    def judge(self, output: bytes) -> None:
        _require_number_alone(output, self.best.value)


Judge = BoardJudge | RoomJudge | FlowJudge


def _text(output: bytes) -> str:
    text = normalised(decode(output))
    if not text.split():
        raise Unreadable("the output is empty")
    return text


def _require_number(word: str, best: Number) -> None:
    try:
        number = parse_number(word)
        # A float is written as its shortest digits, which are not its exact value.
        is_right = float(number) == best if isinstance(best, float) else Fraction(number) == best
    except (InputError, ArithmeticError):
        raise Unreadable(f"expected a number, not {shown(word)}") from None
    if not is_right:
        raise VerificationError(
            f"the answer is {shortened(word)}, but should be {shortened(number_text(best))}"
        )


def _require_number_alone(output: bytes, best: Number) -> None:
    first, *rest = _text(output).split()
    _require_number(first, best)
    if rest:
        raise Unreadable(f"there is more after the number: {shown(rest[0])}")
