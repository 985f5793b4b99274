cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.topologies.ledger cimport Ledger
from cutwater.kernels.topologies.neighbours cimport Adjacency


@cython.locals(walk=int32_t[::1], scanned=int32_t[::1])
cpdef tuple split_into_paths(Ledger ledger, Adjacency leaving, const int32_t[::1] first_arcs)
