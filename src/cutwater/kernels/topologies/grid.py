"""Stores a board in one flat, padded array, where a neighbour is ``cell + offset``.

The padding is zero. Every kernel treats zero as an obstacle, so no kernel has to test bounds.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import ABSENT, LEFT, RIGHT


class Grid:
    """The layout of a board in its padded array.

    Cell (row, col) lies at ``origin + row * row_step + col * col_step``.

    Moves of up to ``row_reach`` rows and ``col_reach`` columns stay inside the array.
    """

    def __init__(self, rows: int, cols: int, row_reach: int, col_reach: int) -> None:
        self.rows = rows
        self.cols = cols
        # A very wide board is stored transposed, which keeps neighbours near in memory.
        self.transposed = cols > 4 * rows
        self.lines, self.length = (cols, rows) if self.transposed else (rows, cols)
        across, along = (col_reach, row_reach) if self.transposed else (row_reach, col_reach)
        self.stride = self.length + along
        self.origin = across * self.stride + along
        self.size = self.lines * self.stride + 2 * self.origin
        self.row_step = 1 if self.transposed else self.stride
        self.col_step = self.stride if self.transposed else 1

    def row_and_col(self, cells: Buffer) -> tuple[Buffer, Buffer]:
        """The row and column of an index into the padded array, or of an array of such indices."""
        lines, places = divmod(cells - self.origin, max(self.stride, 1))
        return (places, lines) if self.transposed else (lines, places)

    def spread_flags(self, flags: Buffer) -> Buffer:
        """Copy flags, one byte for each cell in row order, into a new padded array of 0 and 1."""
        result = zero_bytes(self.size)
        padded = result
        self.spread(flags, padded, 1)
        return result

    def spread_counts(self, counts: Buffer, ceiling: int) -> Buffer:
        """Copy uint8 or uint64 counts into a new padded int32 array, capped at ``ceiling``."""
        result = zero_int32s(self.size)
        padded = result
        if memoryview(counts).itemsize == 1:
            narrow = counts
            self.spread(narrow, padded, ceiling)
        else:
            wide = counts
            self.spread(wide, padded, ceiling)
        return result

    def spread(self, values: Buffer, padded: Buffer, ceiling: int) -> int:
        length = self.length
        steps = StepCounter()
        with cython.nogil:
            for line in range(self.lines):
                start = self.origin + line * self.stride
                if self.transposed:
                    for place in range(length):
                        padded[start + place] = min(values[place * self.lines + line], ceiling)
                else:
                    for place in range(length):  # Vectorised.
                        padded[start + place] = min(values[line * length + place], ceiling)
                steps.add(length // 8 + 1)
        return 0

    def count_jumps_to_rim(self, jumps: Buffer, step: int) -> int:
        """Write each cell's distance to the board's nearest edge, in whole jumps of ``step``.

        The distance is 0 for a cell from which one jump leaves the board.
        """
        length = self.length
        along = zero_int32s(length)
        with cython.nogil:
            for place in range(length):
                along[place] = min(place, length - 1 - place) // step
            for line in range(self.lines):
                start = self.origin + line * self.stride
                across = min(line, self.lines - 1 - line) // step
                for place in range(length):
                    jumps[start + place] = min(along[place], across)
        return 0

    def paint(self, side: Buffer, row_colours: Buffer, col_colours: Buffer) -> int:
        """Make each nonzero cell LEFT where its row and column share a colour, else RIGHT."""
        line_colours = col_colours if self.transposed else row_colours
        colours = row_colours if self.transposed else col_colours
        length = self.length
        steps = StepCounter()
        with cython.nogil:
            for line in range(self.lines):
                start = self.origin + line * self.stride
                line_colour = line_colours[line]
                for place in range(length):  # Vectorised.
                    colour = LEFT if colours[place] == line_colour else RIGHT
                    side[start + place] = colour if side[start + place] else ABSENT
                steps.add(length // 8 + 1)
        return 0
