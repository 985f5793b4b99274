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
    from cutwater.kernels.topologies.neighbours import LEFT, RIGHT, SETTLED, Stencil

    WORDS_PER_PAIR: int

LOW_BITS = 0x0101010101010101
GATHER = 0x0102040810204080


def match_leaves(graph: Stencil, side: Buffer, mate: Buffer) -> int:
    """Write the forced pairs into ``mate``, mark decided nodes SETTLED, and count the pairs."""
    words = len(side) // 64 + 1
    margin = max([abs(offset) for offset in graph.offsets], default=0) // 64 + 2
    # Bit k of word `margin + i` is set while cell 64 * i + k is in play.
    live = zero_bytes(8 * (words + 2 * margin)).cast("Q")
    steps = StepCounter()
    pairs, found = 0, words
    with cython.nogil:
        for word in range(words):
            live[margin + word] = pack(side, 64 * word)
            steps.add(8)
        while found * WORDS_PER_PAIR >= words:
            found = 0
            for word in range(margin, margin + words):
                if live[word]:
                    found += settle_word(graph, side, mate, live, margin, word)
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


def settle_word(
    graph: Stencil, side: Buffer, mate: Buffer, live: Buffer, margin: int, word: int
) -> int:
    some = several = 0
    for arc in range(graph.degree):
        near, shift = word + (graph.offsets[arc] >> 6), graph.offsets[arc] & 63
        with cython.overflowcheck(False):  # Bits are meant to fall off the end.
            neighbours = live[near] >> shift | live[near + 1] << 1 << 63 - shift
        several |= some & neighbours
        some |= neighbours
    leaves = live[word] & ~several
    pairs = 0
    while leaves:
        leaf = partner = 64 * (word - margin) + lowest_bit(leaves)
        for arc in range(graph.degree):
            head = graph.head(leaf, arc)
            partner = head if (side[head] == LEFT) | (side[head] == RIGHT) else partner
        settle(side, live, margin, leaf)
        if partner != leaf:
            settle(side, live, margin, partner)
            mate[leaf], mate[partner] = partner, leaf
            pairs += 1
        leaves &= live[word]
    return pairs


def settle(side: Buffer, live: Buffer, margin: int, cell: int) -> None:
    side[cell] |= SETTLED
    bit = 1
    live[margin + (cell >> 6)] &= ~(bit << (cell & 63))
