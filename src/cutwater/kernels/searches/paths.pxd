cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.exact_flows cimport ExactFlows
from cutwater.kernels.topologies.neighbours cimport NONE, Adjacency


@cython.locals(
    walk=int32_t[::1], visited=int32_t[::1], current=int32_t[::1], scanned=int32_t[::1],
    arc=int32_t, least=int32_t, node=int32_t, length=Py_ssize_t, end=Py_ssize_t,
)
cpdef tuple split_into_paths(ExactFlows exact, Adjacency leaving, const int32_t[::1] first_arcs)
cdef int32_t next_arc(ExactFlows exact, Adjacency leaving, int32_t[::1] scanned, int32_t node) noexcept
@cython.locals(start=Py_ssize_t, steps=StepCounter, part=list)
cpdef list cut_up(list items, const int32_t[::1] picks, const Py_ssize_t[::1] ends)
