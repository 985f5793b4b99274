cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from cutwater.kernels.support.bits cimport lowest_bit
from cutwater.kernels.topologies.neighbours cimport LEFT, RIGHT, SETTLED, Stencil
from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    # Sweeps go on while they find a pair in this many words, where they cost about what the
    # matcher would. Fitted to the benchmark's knights.
    WORDS_PER_PAIR = 24

cdef uint64_t LOW_BITS, GATHER


@cython.locals(live=uint64_t[::1], margin=Py_ssize_t)
cpdef Py_ssize_t match_leaves(Stencil graph, uint8_t[::1] side, int32_t[::1] mate) except -1

@cython.locals(bits=uint64_t, eight=uint64_t, one=uint64_t)
cdef uint64_t pack(uint8_t[::1] side, Py_ssize_t start) noexcept nogil

@cython.locals(some=uint64_t, several=uint64_t, neighbours=uint64_t, leaves=uint64_t)
cdef int settle_word(
    Stencil graph,
    uint8_t[::1] side,
    int32_t[::1] mate,
    uint64_t[::1] live,
    Py_ssize_t margin,
    Py_ssize_t word,
) noexcept nogil

@cython.locals(bit=uint64_t)
cdef void settle(
    uint8_t[::1] side, uint64_t[::1] live, Py_ssize_t margin, Py_ssize_t cell
) noexcept nogil
