"""Arrays of exact, non-negative numbers that kernels can add and compare without the GIL.

A number is one machine word or a few, with the lowest first. Fractions, and integers that would
take too many words, stay Python objects, and need the GIL.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer

    WORD_BITS: int
    add_words: Callable[[Buffer, Buffer, int, int], None]
    is_less_words: Callable[[Buffer, Buffer, int], bool]

# Every number takes as many words as the largest, so a wider array would waste much memory.
_MOST_WORDS = 8
WORD_MASK = 2**62 - 1  # Of the WORD_BITS that a word uses. The others take a carry.


def width_for(numbers: Buffer) -> int:
    """The number of words for each entry, enough to hold twice the sum of these numbers.

    Returns 0 if the numbers must stay Python objects. An array of 64-bit integers always gets one
    word, so the caller must make sure that its sum fits.
    """
    if numbers.dtype != object:
        return 1
    if not set(map(type, numbers)) <= {int}:
        return 0
    width: int = (2 * len(numbers) * numbers.max(initial=0)).bit_length() // WORD_BITS + 1
    return max(width, 2) if width <= _MOST_WORDS else 0


def table_of(numbers: Buffer, width: int) -> Buffer:
    """Convert numbers to the table that ``ExactArray`` takes, with a row of words for each."""
    if width < 2:
        return numbers.astype(np.int64 if width else object).reshape(-1, 1)
    table = np.empty((len(numbers), width), np.int64)
    numbers = numbers.astype(object, copy=False)
    for word in range(width - 1):
        table[:, word], numbers = numbers & WORD_MASK, numbers >> WORD_BITS
    table[:, -1] = numbers
    return table


class ExactArray:
    """An array of exact numbers, with arithmetic in place.

    For example, ``add(at, other, place)`` adds ``other[place]`` to ``self[at]``. ``copy``,
    ``subtract`` and ``is_less`` take the same arguments. Both arrays must have the same width. The
    ``table`` is shared with the caller, not copied.
    """

    if not cython.compiled:
        copy: Callable[[int, ExactArray, int], int]
        add: Callable[[int, ExactArray, int], int]
        subtract: Callable[[int, ExactArray, int], int]
        is_less: Callable[[int, ExactArray, int], bool]
        is_zero: Callable[[int], bool]
        start: Callable[[int], Buffer]  # The address of a number's words.

    def __init__(self, table: Buffer) -> None:
        self.table, self.width = table, 0 if table.dtype.hasobject else table.shape[1]
        if self.width:
            self.words, self.room = table.ravel(), table.size
        else:
            self.objects = table.ravel()

    def __reduce__(self) -> tuple[type, tuple[Buffer]]:
        return ExactArray, (self.table,)

    def reset(self, count: int, bits: int) -> int:
        """Become ``count`` zeros, each with room for more than so many bits.

        The old memory is used again if it is large enough. Then no GIL is needed, but ``table``
        keeps its old shape, so only kernels may read the numbers.
        """
        width = bits // WORD_BITS + 1
        if not self.width or count * width > self.room:
            return self.allocate(count, width)
        self.width = width
        for word in range(count * width):
            self.words[word] = 0
        return 0

    def allocate(self, count: int, width: int) -> int:
        with cython.gil:
            self.table = np.zeros((count, width), np.int64)
            self.words, self.width, self.room = self.table.ravel(), width, count * width
        return 0

    def zeros(self, count: int) -> ExactArray:
        """A new array of ``count`` zeros, with the same width as this array."""
        return ExactArray(np.zeros((count, self.table.shape[1]), self.table.dtype))

    def numbers(self, count: int) -> Buffer:
        """The first ``count`` numbers: 64-bit integers if the width is 1, and otherwise objects."""
        numbers = self.table[:count, -1].astype(np.int64 if self.width == 1 else object)
        for word in range(self.width - 2, -1, -1):
            numbers = (numbers << WORD_BITS) + self.table[:count, word].astype(object)
        return numbers

    def put(self, at: int, number: Any) -> None:
        if self.width == 1:
            self.table[at, 0] = number
        else:
            self.table[at] = table_of(np.array([number], object), self.width)[0]

    def copy_wide(self, at: int, other: ExactArray, place: int) -> int:
        if not self.width:
            with cython.gil:
                self.objects[at] = other.objects[place]
        for word in range(self.width):
            self.words[at * self.width + word] = other.words[place * self.width + word]
        return 0

    def add_wide(self, at: int, other: ExactArray, place: int, sign: int) -> int:
        if not self.width:
            with cython.gil:
                if sign > 0:
                    self.objects[at] = self.objects[at] + other.objects[place]
                else:
                    self.objects[at] = self.objects[at] - other.objects[place]
        else:
            add_words(self.start(at), other.start(place), self.width, sign)
        return 0

    def is_less_wide(self, at: int, other: ExactArray, place: int) -> bool:
        if not self.width:
            with cython.gil:
                return bool(self.objects[at] < other.objects[place])
        return is_less_words(self.start(at), other.start(place), self.width)

    def is_zero_wide(self, at: int) -> bool:
        if not self.width:
            with cython.gil:
                return not self.objects[at]
        bits = 0
        for word in range(self.width):
            bits |= self.words[at * self.width + word]
        return bits == 0

    def halve(self, at: int) -> int:
        """Halve a number, and round it down."""
        if not self.width:
            with cython.gil:
                self.objects[at] = self.objects[at] // 2
        carry = 0
        for word in range(self.width - 1, -1, -1):
            carry = ((carry & 1) << WORD_BITS) + self.words[at * self.width + word]
            self.words[at * self.width + word] = carry >> 1
        return 0
