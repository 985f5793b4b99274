"""The degree-one rule of Karp and Sipser on a grid, 64 cells at a time.

Some maximum matching pairs a node that has one neighbour with that neighbour, so both can be
settled and removed, which may leave more such nodes. On a board with many obstacles this
decides nearly everything. Sweeps stop once they settle too little to pay.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from cutwater.kernels.support.bits import lowest_bit
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import SETTLED, Stencil

    WORDS_PER_PAIR: int

LOW_BITS = 0x0101010101010101
GATHER = 0x0102040810204080


def match_leaves(graph: Stencil, side: Buffer, mate: Buffer) -> int:
    """Write the forced pairs into ``mate``, mark decided nodes SETTLED, and count the pairs."""
    words = len(side) // 64 + 1
    margin = max([abs(offset) for offset in graph.offsets], default=0) // 64 + 2
    # Bit k of word i is set while cell 64 * i + k is in play.
    padded = zero_bytes(8 * (words + 2 * margin)).cast("Q")
    live, steps = cython.address(padded[margin]), StepCounter()
    pairs, found = 0, words
    with cython.nogil:
        for word in range(words):
            live[word] = pack(side, 64 * word)
            steps.add(8)
        while found * WORDS_PER_PAIR >= words:
            found = 0
            for word in range(words):
                if live[word]:
                    leaves = find_leaves(graph, side, live, word)
                    found += pair_up(graph, side, mate, live, word, leaves)
                steps.add(8 * graph.degree)
            pairs += found
    return pairs


def pack(side: Buffer, start: int) -> int:
    """A bit for each of 64 cells. One product gathers the low bits of eight bytes."""
    bits = 0
    if start + 64 > len(side):
        for cell in range(len(side) - 1, start - 1, -1):
            bits = bits << 1 | (side[cell] != 0)
        return bits
    for group in range(8):
        eight = 0
        for byte in range(8):
            one = side[start + 8 * group + byte]
            eight |= one << 8 * byte
        with cython.overflowcheck(False):  # The product is meant to wrap.
            bits |= ((eight | eight >> 1) & LOW_BITS) * GATHER >> 56 << 8 * group
    return bits


def window(live: Buffer, word: int, offset: int) -> int:
    """The bits of the cells that lie so far from those of the word."""
    near, shift = word + (offset >> 6), offset & 63
    with cython.overflowcheck(False):  # Bits are meant to fall off the end.
        bits: int = live[near] >> shift | live[near + 1] << 1 << 63 - shift
    return bits


def find_leaves(graph: Stencil, side: Buffer, live: Buffer, word: int) -> int:
    """The cells with one neighbour. Those with none are settled."""
    some = several = 0
    for arc in range(graph.degree):
        neighbours = window(live, word, graph.offsets[arc])
        several |= some & neighbours
        some |= neighbours
    alone = live[word] & ~some
    live[word] &= some
    while alone:
        side[64 * word + lowest_bit(alone)] |= SETTLED
        alone &= alone - 1
    leaves: int = live[word] & ~several
    return leaves


def pair_up(graph: Stencil, side: Buffer, mate: Buffer, live: Buffer, word: int, cells: int) -> int:
    """Give each of these leaves its neighbour, unless another has taken it."""
    sides, mates, pairs = cython.address(side[0]), cython.address(mate[0]), 0
    for arc in range(graph.degree):
        cells &= live[word]
        if not cells:
            break
        offset = graph.offsets[arc]
        taking = cells & window(live, word, offset)
        near, shift = word + (offset >> 6), offset & 63
        live[word] &= ~taking
        with cython.overflowcheck(False):
            live[near] &= ~(taking << shift)
        live[near + 1] &= ~(taking >> 1 >> 63 - shift)
        while taking:
            cell = 64 * word + lowest_bit(taking)
            mates[cell], mates[cell + offset] = cell + offset, cell
            sides[cell] |= SETTLED
            sides[cell + offset] |= SETTLED
            taking &= taking - 1
            pairs += 1
    return pairs
