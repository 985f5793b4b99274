cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Lattice
from cutwater.kernels.topologies.neighbours cimport NONE, Adjacency, OneWayStencil, unlimited
from cutwater.kernels.topologies.residual cimport Residual

ctypedef fused Graph:
    OneWayStencil
    Adjacency
    Residual
    Lattice

ctypedef fused Excess:
    int32_t
    int64_t

cdef struct Node:
    int64_t amount  # A root's excess. In any other node, the residual of the arc to its parent.
    int32_t parent
    int32_t arc  # The arc to the parent.
    int32_t child  # The first.
    int32_t after  # The next sibling. In a root it is free for a solver's lists.
    int32_t before
    int32_t current  # For a solver: the arc at which the node's scan goes on.


@cython.final
cdef class Forest:
    cdef Node[::1] nodes
    cdef readonly object records

    cpdef int plant(self, const Excess[::1] excess) except -1
    cpdef int read_excess(self, int64_t[::1] excess) except -1
    @cython.locals(total=int64_t)
    cpdef int64_t surplus(self) except -1

    cdef inline bint is_root(self, int32_t node) noexcept nogil:
        return self.nodes[node].parent == NONE

    cdef inline void attach(self, int32_t node, int32_t parent) noexcept nogil:
        cdef int32_t first = self.nodes[parent].child
        self.nodes[node].parent = parent
        self.nodes[node].before, self.nodes[node].after = NONE, first
        self.nodes[parent].child = node
        if first != NONE:
            self.nodes[first].before = node

    cdef inline void detach(self, int32_t node) noexcept nogil:
        cdef int32_t before = self.nodes[node].before, after = self.nodes[node].after
        if before == NONE:
            self.nodes[self.nodes[node].parent].child = after
        else:
            self.nodes[before].after = after
        if after != NONE:
            self.nodes[after].before = before
        self.nodes[node].parent = NONE
