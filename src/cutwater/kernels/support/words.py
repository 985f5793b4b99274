"""Converts between floats and whole numbers of several words, and multiplies the two exactly.

The words are those of an ``ExactArray``, with the lowest first. The functions that take a pointer
to words need no GIL, and trust their caller to leave room for the result.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.bits import lowest_bit
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import WORD_BITS, ExactArray

    MANTISSA_BITS: int
    HALF_BITS: int
    LEAST_EXPONENT: int
    FRACTION_WORDS: int
    FRACTION_BITS: int
    PRODUCT_WORDS: int
    ldexp: Callable[[float, int], float]
    low_bits: Callable[[int, int], int]
    bit_length: Callable[[int], int]
    binary_of: Callable[[float], Any]
    QUOTIENT_BITS: int


def length_of(words: Buffer, width: int) -> int:
    """The number of bits in a number."""
    while width > 1 and not words[width - 1]:
        width -= 1
    return (width - 1) * WORD_BITS + bit_length(words[width - 1])


def word_from(words: Buffer, width: int, bit: int) -> int:
    """The lowest word of a number that has been shifted right by ``bit`` places."""
    word, offset, bits = bit // WORD_BITS, bit % WORD_BITS, 0
    if word + 1 < cython.cast(cython.size_t, width):
        bits = low_bits(words[word + 1], offset) << WORD_BITS - offset
    if word < cython.cast(cython.size_t, width):
        bits |= words[word] >> offset
    return bits


def add_shifted(words: Buffer, bits: int, shift: int) -> None:
    """Add ``bits << shift`` to a number. ``bits`` may be at most ``2**63``."""
    word, offset = shift // WORD_BITS, shift % WORD_BITS
    total, carry = low_bits(bits, WORD_BITS - offset) << offset, bits >> WORD_BITS - offset
    while total or carry:
        total += words[word]
        words[word] = low_bits(total, WORD_BITS)
        total, carry = (total >> WORD_BITS) + low_bits(carry, WORD_BITS), carry >> WORD_BITS
        word += 1


def half_word(words: Buffer, at: int) -> int:
    return low_bits(words[at >> 1] >> (at & 1) * HALF_BITS, HALF_BITS)


def add_multiple(total: Buffer, words: Buffer, width: int, digit: int, shift: int) -> None:
    """Add a number times ``digit << shift`` to ``total``. The digit must fit in half a word."""
    for at in range(2 * width):
        half = half_word(words, at)
        if half:
            add_shifted(total, half * digit, shift + at * HALF_BITS)


def add_product(total: Buffer, words: Buffer, width: int, factor: Any) -> None:
    """Add a number times ``factor`` to ``total``, which has FRACTION_WORDS below the point."""
    while factor.mantissa:
        digit = low_bits(factor.mantissa, HALF_BITS)
        add_multiple(total, words, width, digit, FRACTION_BITS + factor.exponent)
        factor.mantissa >>= HALF_BITS
        factor.exponent += HALF_BITS


def nearest_float(words: Buffer, width: int, exponent: int) -> float:
    """Round a number times ``2**exponent`` to the nearest float, with ties to even."""
    dropped = max(length_of(words, width) - MANTISSA_BITS, LEAST_EXPONENT - exponent)
    if dropped <= 0:
        return ldexp(words[0], exponent)
    # Keep the highest of the dropped bits too. It is worth half a gap, and the rest break a tie.
    dropped -= 1
    kept, rest = word_from(words, width, dropped), 0
    for word in range(min(dropped // WORD_BITS + 1, width)):
        rest |= low_bits(words[word], min(dropped - word * WORD_BITS, WORD_BITS))
    kept = (kept >> 1) + (kept & (kept >> 1 | (rest != 0)) & 1)
    return ldexp(kept, exponent + dropped + 1)


def nearest_quotient(
    words: Buffer, width: int, divisor: ExactArray, exponent: int, work: ExactArray
) -> float:
    """Round a number times ``2**exponent``, over the first of ``divisor``, to the nearest float."""
    length, below = length_of(words, width), length_of(divisor.start(0), divisor.width)
    shift = QUOTIENT_BITS + below - length
    top = max(length, QUOTIENT_BITS + below)
    work.reset(3, top)
    rest, step, product, size = work.start(0), work.start(1), work.start(2), work.width
    add_multiple(rest, words, width, 1, max(shift, 0))
    add_multiple(step, divisor.start(0), divisor.width, 1, max(-shift, 0))
    # Four roundings raise a guess by under 2**-50 of itself, so with this margin none is too high.
    inverse, quotient = (1 - 2.0**-50) / nearest_float(step, size, -top), 0
    while not work.is_less(0, work, 1):
        guess = max(cython.cast(cython.longlong, nearest_float(rest, size, -top) * inverse), 1)
        add_multiple(product, step, size, low_bits(guess, HALF_BITS), 0)
        add_multiple(product, step, size, guess >> HALF_BITS, HALF_BITS)
        work.subtract(0, work, 2)
        work.subtract(2, work, 2)
        quotient += guess
    quotient = 2 * quotient + (not work.is_zero(0))  # A remainder breaks a tie.
    return nearest_float(cython.address(quotient), 1, exponent - shift - 1)


def length_of_total(numbers: ExactArray, count: int) -> int:
    """A tight bound on the number of bits in 1 plus the sum of the first ``count`` numbers."""
    longest, total = 0, 1
    for at in range(count):
        longest = max(longest, length_of(numbers.start(at), numbers.width))
    shift = max(longest - HALF_BITS, 0)
    for at in range(count):
        total += word_from(numbers.start(at), numbers.width, shift) + (shift > 0)
    return shift + bit_length(total)


def no_words() -> ExactArray:
    """An array with no memory yet, for a kernel to ``reset``."""
    return ExactArray.__new__(ExactArray)


def zero_words(count: int, bits: int) -> ExactArray:
    """An array of ``count`` zeros, each with room for more than so many bits."""
    zeros = no_words()
    zeros.reset(count, bits)
    return zeros


def write_sizes(sizes: ExactArray, numbers: Buffer, count: int) -> int:
    """Write the absolute values times ``2**shift``. Returns the least shift that makes them whole.

    The shift is never negative. Each entry has room for twice the sum of all.
    """
    finest, top = 0, LEAST_EXPONENT
    for at in range(count):
        size = binary_of(numbers[at])
        if size.mantissa:
            finest = min(finest, size.exponent + lowest_bit(size.mantissa))
            top = max(top, size.exponent + bit_length(size.mantissa))
    sizes.reset(count, max(top - finest, 0) + bit_length(count))
    for at in range(count):
        size = binary_of(numbers[at])
        if size.mantissa:
            shift = size.exponent - finest
            add_shifted(sizes.start(at), size.mantissa >> max(-shift, 0), max(shift, 0))
    return -finest


def sizes_in_words(numbers: Buffer) -> tuple[ExactArray, int]:
    """As ``write_sizes``, but returns a new array with the shift."""
    sizes, first = no_words(), cython.address(numbers[0]) if len(numbers) else cython.NULL
    return sizes, write_sizes(sizes, first, len(numbers))


def nearest_floats(numbers: ExactArray, count: int, exponent: int) -> Buffer:
    """Round each of the first ``count`` numbers, times ``2**exponent``, to the nearest float."""
    floats = result = np.empty(count)
    for at in range(count):
        floats[at] = nearest_float(numbers.start(at), numbers.width, exponent)
    return result


def quotients(numbers: ExactArray, count: int, denominator: int) -> Buffer:
    """The float nearest to each of the first ``count`` numbers over a Python integer."""
    floats = result = np.empty(count)
    for at in range(count):
        floats[at] = integer_of(numbers.start(at), numbers.width) / denominator
    return result


def integer_of(words: Buffer, width: int) -> int:
    """A number as a Python integer."""
    whole = 0
    for word in range(min(length_of(words, width) // WORD_BITS, width - 1), -1, -1):
        whole = (whole << WORD_BITS) + words[word]
    return whole


def group_totals(numbers: ExactArray, groups: Buffer, count: int) -> ExactArray:
    """Add up the numbers in each of ``count`` groups. ``groups`` has the group of each number."""
    totals = numbers.zeros(count)
    for at in range(len(groups)):
        totals.add(groups[at], numbers, at)
    return totals


def cross_scale(
    products: ExactArray, totals: ExactArray, numbers: ExactArray, first: int, count: int
) -> int:
    """Multiply each of two lists by the total of the other, which makes their totals equal.

    The lists are the ``first`` numbers, and the others up to ``count``. This writes their two
    ``totals``, and the ``products``, with room for twice the sum of all.
    """
    width = numbers.width
    totals.reset(2, (width - 1) * WORD_BITS)
    for at in range(count):
        totals.add(at >= first, numbers, at)
    products.reset(count, length_of(totals.start(0), width) + length_of(totals.start(1), width) + 1)
    for at in range(count):
        for place in range(2 * width):
            digit = half_word(totals.start(at < first), place)
            add_multiple(products.start(at), numbers.start(at), width, digit, place * HALF_BITS)
    return 0


def cross_scaled(numbers: ExactArray, first: int, count: int) -> tuple[ExactArray, int]:
    """As ``cross_scale``, but returns the products, and the total that each list then has."""
    products, totals, width = no_words(), no_words(), numbers.width
    cross_scale(products, totals, numbers, first, count)
    return products, integer_of(totals.start(0), width) * integer_of(totals.start(1), width)


class DotProduct:
    """An exact sum of products, as ``write_dot`` leaves it.

    Its size is the second of ``sums`` if it ``is_negative``, and otherwise the first.
    """

    if not cython.compiled:
        is_negative: bool

    def __init__(self) -> None:
        self.sums = no_words()

    def nearest(self, exponent: int) -> float:
        """The float nearest to the sum times ``2**exponent``, or an infinity if it overflows."""
        words = self.sums.start(self.is_negative)
        size = nearest_float(words, self.sums.width, exponent - FRACTION_BITS)
        return -size if self.is_negative else size

    def exactly(self) -> tuple[int, int]:
        """Return the sum times ``2**shift``, and a shift that makes that whole."""
        words, lowest = self.sums.start(self.is_negative), 0
        while lowest < FRACTION_WORDS and not words[lowest]:
            lowest += 1
        whole = integer_of(words + lowest, self.sums.width - lowest)
        return -whole if self.is_negative else whole, FRACTION_BITS - lowest * WORD_BITS


def write_dot(dot: DotProduct, numbers: ExactArray, factors: Buffer, count: int) -> int:
    """Multiply ``count`` numbers by these finite floats or 64-bit integers, and add them up."""
    dot.sums.reset(2, (numbers.width + PRODUCT_WORDS) * WORD_BITS)
    for at in range(count):
        total = dot.sums.start(factors[at] < 0)
        add_product(total, numbers.start(at), numbers.width, binary_of(factors[at]))
    dot.is_negative = dot.sums.is_less(0, dot.sums, 1)
    return dot.sums.subtract(dot.is_negative, dot.sums, not dot.is_negative)


def dot_product(numbers: ExactArray, factors: Buffer) -> DotProduct:
    """As ``write_dot``, for an array of factors."""
    dot, first = DotProduct(), cython.address(factors[0]) if len(factors) else cython.NULL
    write_dot(dot, numbers, first, len(factors))
    return dot
