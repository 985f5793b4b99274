cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.layouts cimport DEAD, LEFT, NONE, RIGHT, Layout
from cutwater.kernels.pulse cimport Pulse

cdef enum:
    SIDES = 3
    SEEN = 4
    PUSH_SHARE = 3


@cython.final
cdef class Matching:
    cdef uint8_t[::1] state
    cdef readonly int32_t[::1] mate
    cdef int32_t[::1] label, active, free, queue
    cdef Py_ssize_t nodes, active_count, free_count, reached
    cdef uint8_t pushing, labelled
    cdef readonly Py_ssize_t size, present
    cdef Pulse pulse

    cpdef int solve(self, Layout graph) except -1
    @cython.locals(covered=uint8_t[::1])
    cpdef cover(self, Layout graph)
    cdef int choose_sides(self) except -1
    cdef int match_greedily(self, Layout graph) except -1 nogil
    @cython.locals(actives=Py_ssize_t, frees=Py_ssize_t, unmatched=cython.int)
    cdef int list_unmatched(self) except -1 nogil
    cdef int relabel_all(self, Layout graph, bint stop_early) except -1 nogil
    cdef inline Py_ssize_t visit(self, Layout graph, int32_t node, Py_ssize_t back) noexcept nogil
    @cython.locals(lowest=int32_t, second=int32_t)
    cdef int push_each(self, Layout graph) except -1 nogil


@cython.locals(total=Py_ssize_t)
cdef Py_ssize_t count(uint8_t[::1] state, uint8_t side) noexcept nogil
cdef void forget(uint8_t[::1] state, int32_t[::1] label) noexcept nogil
cdef void cap(uint8_t[::1] state, int32_t[::1] label, uint8_t side, int32_t top) noexcept nogil
