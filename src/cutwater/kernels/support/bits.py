"""The table by which ``lowest_bit`` finds the position of a word's lowest set bit."""

import cython

if not cython.compiled:
    from collections.abc import Callable

    BIT_POSITION: list[int]
    lowest_bit: Callable[[int], int]

# Each left shift of this number, from 0 to 63 places, gives different top six bits.
DE_BRUIJN = 0x03F79D71B4CB0A89
for position in range(64):
    BIT_POSITION[(int(DE_BRUIJN) << position) % 2**64 >> 58] = position
