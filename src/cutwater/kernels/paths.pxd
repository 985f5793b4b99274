cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.acyclic cimport Amount
from cutwater.kernels.layouts cimport Adjacency
from cutwater.kernels.pulse cimport Pulse


@cython.locals(walk=int32_t[::1], scanned=int32_t[::1])
cpdef tuple split_into_paths(
    Adjacency leaving,
    const int32_t[::1] heads,
    Amount[::1] flows,
    const int32_t[::1] first_arcs,
    int32_t nodes,
)
