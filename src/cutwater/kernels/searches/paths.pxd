cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.searches.acyclic cimport Amount
from cutwater.kernels.topologies.neighbours cimport Adjacency
from cutwater.kernels.support.steps cimport StepCounter


@cython.locals(walk=int32_t[::1], scanned=int32_t[::1])
cpdef tuple split_into_paths(
    Adjacency leaving,
    const int32_t[::1] heads,
    Amount[::1] flows,
    const int32_t[::1] first_arcs,
    int32_t nodes,
)
