cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from cutwater.kernels.support.bits cimport lowest_bit
from cutwater.kernels.topologies.neighbours cimport SETTLED, Stencil
from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    # Sweeps go on while they find a pair in this many words, where they cost about what the
    # matcher would. Fitted to the benchmark's knights.
    WORDS_PER_PAIR = 24

cdef uint64_t LOW_BITS, GATHER


@cython.locals(padded=uint64_t[::1], margin=Py_ssize_t)
cpdef Py_ssize_t match_leaves(Stencil graph, uint8_t[::1] side, int32_t[::1] mate) except -1

@cython.locals(bits=uint64_t, eight=uint64_t, one=uint64_t)
cdef uint64_t pack(uint8_t[::1] side, Py_ssize_t start) noexcept nogil

@cython.locals(bits=uint64_t)
cdef uint64_t window(uint64_t* live, Py_ssize_t word, int32_t offset) noexcept nogil

@cython.locals(some=uint64_t, several=uint64_t, alone=uint64_t, leaves=uint64_t)
cdef uint64_t find_leaves(
    Stencil graph, uint8_t[::1] side, uint64_t* live, Py_ssize_t word
) noexcept nogil

@cython.locals(taking=uint64_t, pairs=cython.int)
cdef int pair_up(
    Stencil graph,
    uint8_t[::1] side,
    int32_t[::1] mate,
    uint64_t* live,
    Py_ssize_t word,
    uint64_t cells,
) noexcept nogil
