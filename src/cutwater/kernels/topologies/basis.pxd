cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from cutwater.kernels.support.arena cimport Arena


cdef struct Branch:
    int32_t parent
    int32_t size  # Of the node's subtree.
    int64_t up  # The residual to the parent.
    int64_t down  # And from it.


@cython.final
cdef class Basis:
    cdef Arena arena
    cdef Branch* nodes
    cdef int32_t* arc
    cdef int32_t* after
    cdef int32_t* before
    cdef int64_t* prices
    cdef int32_t root

    @cython.locals(count=Py_ssize_t, size=Py_ssize_t)
    cdef int restart(self, int32_t nodes) except -1 nogil
    cdef void hang(
        self, int32_t node, int32_t parent, int32_t arc, int64_t up, int64_t down
    ) noexcept nogil
    cdef inline void link(self, int32_t one, int32_t other) noexcept nogil
    cdef int32_t shift_prices(self, int32_t first, int32_t count, int64_t change) noexcept nogil
    @cython.locals(count=int32_t)
    cdef void move_subtree(
        self, int32_t top, int32_t inner, int32_t outer, int32_t apex, int64_t change
    ) noexcept nogil
    @cython.locals(size=int32_t, turned=int32_t)
    cdef void turn_path(
        self, int32_t top, int32_t node, int32_t parent, int32_t arc, int64_t up, int64_t down
    ) noexcept nogil


cdef inline void resize(Branch* nodes, int32_t node, int32_t apex, int32_t change) noexcept nogil:
    while node != apex:
        nodes[node].size += change
        node = nodes[node].parent
