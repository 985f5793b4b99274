cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.basis cimport Basis, Branch
from cutwater.kernels.topologies.neighbours cimport NONE, Adjacency, unlimited
from cutwater.kernels.topologies.shortlist cimport Arc, Shortlist, best_of_next_block

cdef enum:
    # Each pass over all the arcs lists up to this many for each node, and the best into each. On
    # dense transport, 1 to 4 measure alike.
    STRETCHES_PER_NODE = 2
    # Otherwise a block is half the square root of the list. Half or twice that measure alike.
    LEAST_BLOCK = 8


@cython.final
cdef class Simplex:
    cdef Basis tree
    cdef Shortlist listed
    cdef StepCounter steps

    @cython.locals(node=int32_t)
    cpdef int plant(
        self,
        Adjacency free,
        const int64_t[::1] flows,
        const int64_t[::1] excess,
        const int64_t[::1] prices,
        int64_t penalty,
    ) except -1
    @cython.locals(is_tail=cython.bint)
    cdef int grow(
        self, Adjacency free, const int64_t[::1] flows, int32_t node, int32_t end
    ) except -1 nogil
    @cython.locals(arc=int32_t, flow=int64_t)
    cpdef int take_in(self, const Py_ssize_t[::1] arcs, const int64_t[::1] flows) except -1
    @cython.locals(block=Py_ssize_t, stretch=Py_ssize_t, cursor=Py_ssize_t)
    cpdef int solve(self) except -1
    @cython.locals(
        entering=Arc, amount=int64_t, from_head=int64_t, top=int32_t,
        head_top=int32_t, length=int64_t, up=int64_t, down=int64_t, size=int32_t, at_head=cython.bint,
    )
    cdef int pivot(self, int32_t arc, int64_t flow) except -1 nogil
    @cython.locals(flow=int64_t)
    cpdef int read(self, int64_t[::1] flows, int64_t[::1] prices, int64_t[::1] excess) except -1


cdef void send(Branch* nodes, int32_t node, int32_t apex, int64_t amount) noexcept nogil
