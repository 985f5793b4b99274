cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport NONE

cdef struct Arc:
    int32_t tail
    int32_t head
    int64_t cost

cdef struct Offer:
    int64_t reduced
    int32_t arc


@cython.final
cdef class Shortlist:
    cdef const int32_t[::1] tails, heads
    cdef const int64_t[::1] costs, capacities
    cdef Arc[::1] arcs
    cdef int32_t[::1] origin
    cdef uint8_t[::1] is_listed
    cdef Offer[::1] offers
    cdef Py_ssize_t length

    cdef inline void add(self, int32_t arc) noexcept nogil
    @cython.locals(least=int64_t, best=int32_t, arc=Py_ssize_t, before=Py_ssize_t, block=Py_ssize_t)
    cdef int add_best(
        self, const int64_t* prices, Py_ssize_t stretch, StepCounter steps
    ) except -1 nogil

    cdef inline int64_t capacity(self, int32_t arc) noexcept nogil:
        return self.capacities[max(self.origin[arc], ~self.origin[arc])]

    cdef inline void turn(self, int32_t arc) noexcept nogil:
        self.arcs[arc].tail, self.arcs[arc].head = self.arcs[arc].head, self.arcs[arc].tail
        self.arcs[arc].cost, self.origin[arc] = -self.arcs[arc].cost, ~self.origin[arc]


@cython.locals(least=int64_t, best=int32_t, left=Py_ssize_t, end=Py_ssize_t, arc=Py_ssize_t)
cdef int32_t best_of_next_block(
    const Arc* arcs,
    Py_ssize_t count,
    const int64_t* prices,
    Py_ssize_t block,
    Py_ssize_t* cursor,
    StepCounter steps,
) noexcept nogil
