cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.buffers cimport AHEAD
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.forest cimport Forest, Graph
from cutwater.kernels.topologies.lattice cimport Lattice
from cutwater.kernels.topologies.neighbours cimport NONE, unlimited


@cython.final
cdef class Reached:
    cdef uint8_t[::1] marks, is_due
    cdef int32_t[::1] queue, found_from
    cdef Py_ssize_t back, passed

    cdef inline void mark(self, int32_t node, int32_t found_from) noexcept nogil
    cdef inline void follow_tree(
        self, Forest forest, int32_t node, bint forward, int64_t above
    ) noexcept nogil


@cython.locals(reached=Reached, front=Py_ssize_t)
cpdef reach(
    Graph graph, Forest forest, uint8_t[::1] marks, bint forward, int64_t above,
    int32_t[::1] found_from,
)
cdef inline void visit(
    Reached reached, Graph graph, int32_t node, bint forward, int64_t above
) noexcept nogil
