cimport cython
from libc.stdint cimport int32_t, uint8_t

from cutwater.kernels.layouts cimport AHEAD, DEAD, LEFT, NONE, RIGHT, Layout, Stencil, prefetch
from cutwater.kernels.pulse cimport Pulse
from cutwater.kernels.scans cimport count, fill, find_all, keep_bits

cdef enum:
    SEEN = 4
    PUSH_SHARE = 2
    TEAM = 8
    MOST_ROUNDS = 256


@cython.final
cdef class Matching:
    cdef uint8_t[::1] state
    cdef readonly int32_t[::1] mate
    cdef int32_t[::1] label, active, free, queue
    cdef Py_ssize_t nodes, active_count, free_count, reached
    cdef uint8_t pushing, labelled
    cdef public Py_ssize_t size
    cdef readonly Py_ssize_t present
    cdef Pulse pulse

    cpdef int solve(self, Layout graph) except -1
    @cython.locals(covered=uint8_t[::1], unreached=uint8_t)
    cpdef cover(self, Layout graph)
    cdef int choose_sides(self) except -1
    cdef int list_unmatched(self) except -1


# Functions, as Cython would call a method with a fused argument through a pointer.
cdef int match_greedily(Matching matching, Layout graph) except -1 nogil

@cython.locals(kept=Py_ssize_t, layer=Py_ssize_t, front=Py_ssize_t, found=Py_ssize_t)
cdef int relabel_all(Matching matching, Layout graph, bint stop_early) except -1 nogil

@cython.locals(back=Py_ssize_t)
cdef Py_ssize_t visit_layer(
    Matching matching,
    Layout graph,
    int32_t[::1] layer,
    Py_ssize_t length,
    int32_t depth,
    Py_ssize_t front,
) except -1 nogil

cdef int push_some(Matching matching, Layout graph, Py_ssize_t pushes) except -1 nogil

@cython.locals(lowest=int32_t, second=int32_t, kept=Py_ssize_t)
cdef Py_ssize_t push_each(
    Matching matching, Layout graph, Py_ssize_t start, Py_ssize_t end
) except -1 nogil

cdef void cap(uint8_t[::1] state, int32_t[::1] label, uint8_t side, int32_t top) noexcept nogil
