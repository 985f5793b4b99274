cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.support.steps cimport StepCounter


@cython.locals(starts=int32_t[::1])
cpdef cursors_for(Py_ssize_t nodes, tuple lists)
cdef int count_ends(const int32_t[::1] ends, int32_t[::1] starts) except -1


cdef inline int32_t root_of(int32_t* parents, int32_t node) noexcept nogil:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


cdef inline void unite(int32_t* parents, int32_t one, int32_t other) noexcept nogil:
    # Rem's method. No node's parent has a higher number than the node.
    while parents[one] != parents[other]:
        if parents[one] < parents[other]:
            one, other = other, one
        parent, parents[one] = parents[one], parents[other]
        one = parent
