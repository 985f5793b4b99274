"""Reads the long runs of numbers in a text file.

Each method reads well-formed input and stops at anything else. The caller then reports the error.

A token is stored as two integers, and equals ``value / 10**places``. If a token is not a short
decimal, ``places`` is UNUSUAL and ``value`` is the token's position in the text.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter

    UNUSUAL: int
    MOST_DIGITS: int


def is_blank(byte: int) -> bool:
    return byte in b" \t,;"


class Scanner:
    def __init__(self, text: Buffer, position: int) -> None:
        self.text = text
        self.position = position
        self.steps = StepCounter()

    def peek(self) -> int:
        """The byte at the current position, or a line feed at the end of the text."""
        return self.text[self.position] if self.position < len(self.text) else ord("\n")

    def at_line_end(self) -> bool:
        while is_blank(self.peek()):
            self.position += 1
        return self.peek() == ord("\n")

    def at_text_end(self) -> bool:
        while self.at_line_end():
            if self.position >= len(self.text):
                return True
            self.position += 1
        return False

    def read_token(self) -> None:
        start = self.position
        negative = self.peek() == ord("-")
        self.position += negative
        value = digits = 0
        point = -1
        usual = True
        byte = self.peek()
        while byte != ord("\n") and not is_blank(byte):
            if ord("0") <= byte <= ord("9") and digits < MOST_DIGITS:
                value = 10 * value + (byte - ord("0"))
                digits += 1
            elif byte == ord(".") and point < 0:
                point = digits
            else:
                usual = False
            self.position += 1
            byte = self.peek()
        if usual and digits:
            self.value = -value if negative else value
            self.places = digits - point if point >= 0 else 0
        else:
            self.value, self.places = start, UNUSUAL

    def read_index(self, limit: int) -> bool:
        """Read a whole number from 1 to ``limit`` into ``value``.

        If the next token is anything else, return False and leave the position unchanged.
        """
        start = self.position
        self.position += self.peek() == ord("+")
        self.read_token()
        while 0 < self.places < UNUSUAL and self.value % 10 == 0:
            self.value //= 10
            self.places -= 1
        if self.places == 0 and 1 <= self.value <= limit:
            return True
        self.position = start
        return False

    def read_row(self, values: Buffer, places: Buffer, index: int) -> int:
        """Read one line's tokens into ``values`` and ``places``, starting at ``index``.

        Returns the number of tokens on the line, including any that did not fit in the arrays.
        """
        count = 0
        with cython.nogil:
            while not self.at_line_end():
                self.read_token()
                if index + count < len(values):
                    values[index + count], places[index + count] = self.value, self.places
                count += 1
                self.steps.add(4)
        return count

    def read_obstacles(self, free: Buffer, rows: int, cols: int, count: int) -> int:
        """Read up to ``count`` pairs of row and column, and clear those cells in ``free``.

        Returns how many numbers were read, which is ``2 * count`` if all went well.
        """
        with cython.nogil:
            for obstacle in range(count):
                if self.at_text_end() or not self.read_index(rows):
                    return 2 * obstacle
                row = self.value - 1
                if self.at_text_end() or not self.read_index(cols):
                    return 2 * obstacle + 1
                free[row * cols + self.value - 1] = False
                self.steps.add(8)
        return 2 * count

    def read_arcs(
        self, ends: Buffer, values: Buffer, places: Buffer, nodes: int, index: int, as_dimacs: bool
    ) -> int:
        """Read arcs into the arrays, starting at ``index``, and return the next free index.

        ``values[column, arc]`` receives each number that follows an arc's two ends. In DIMACS, each
        arc is one line that starts with ``a``. In other formats, line breaks count as spaces.
        """
        with cython.nogil:
            while index < values.shape[1] and not self.at_text_end():
                start = self.position
                if not self.read_arc(ends, values, places, nodes, index, as_dimacs):
                    self.position = start
                    break
                index += 1
                self.steps.add(16)
        return index

    def read_arc(
        self, ends: Buffer, values: Buffer, places: Buffer, nodes: int, index: int, as_dimacs: bool
    ) -> bool:
        if as_dimacs:
            if self.peek() not in b"aA":
                return False
            self.position += 1
            if not is_blank(self.peek()):
                return False
        for end in range(2):
            if self.at_end(as_dimacs) or not self.read_index(nodes):
                return False
            ends[end, index] = self.value - 1
        for column in range(len(values)):
            if self.at_end(as_dimacs):
                return False
            self.read_token()
            values[column, index], places[column, index] = self.value, self.places
        return not as_dimacs or self.at_line_end()

    def at_end(self, of_line: bool) -> bool:
        return self.at_line_end() if of_line else self.at_text_end()
