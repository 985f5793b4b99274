cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network
from cutwater.kernels.topologies.residual cimport Residual

cdef enum:
    # The labels of a node that a search has yet to reach, and of one outside the piece in hand.
    UNSEEN = 2147483646
    OUTSIDE = 2147483647
    # The marks of a node that was levelled in the last round, or has been taken in this one.
    MOVED = 1
    TAKEN = 2
    # Most smaller pieces are flat, and gathering all at one node shows so. In a larger piece of a
    # grid, it would undo the head start.
    LARGEST_GATHERED = 5000


@cython.final
cdef class Leveller:
    cdef int64_t[::1] mass
    cdef double[::1] level
    cdef const double[:] weight
    cdef int32_t[::1] label, order, queue, stack
    cdef uint8_t[::1] mark
    cdef int32_t first, last
    cdef Py_ssize_t depth
    cdef StepCounter steps


@cython.locals(node=int32_t, count=Py_ssize_t, taken=Py_ssize_t)
cpdef Py_ssize_t level_round(
    Leveller state, Network graph, double rise, double gap, bint is_first
) except -1
@cython.locals(arc=int32_t, drop=double)
cdef bint is_unsettled(Leveller state, Network graph, int32_t node, double rise) noexcept nogil
@cython.locals(count=Py_ssize_t, at=Py_ssize_t, node=int32_t, arc=int32_t, drop=double)
cdef Py_ssize_t take_region(Leveller state, Network graph, int32_t seed, double gap) except -1 nogil
@cython.locals(start=Py_ssize_t, end=Py_ssize_t, at=Py_ssize_t, done=Py_ssize_t, reached=Py_ssize_t)
cdef int level_region(Leveller state, Network graph, Py_ssize_t count) except -1 nogil
@cython.locals(at=Py_ssize_t, end=Py_ssize_t, node=int32_t, arc=int32_t)
cdef Py_ssize_t find_piece(Leveller state, Network graph, int32_t seed, Py_ssize_t start) except -1 nogil
@cython.locals(
    at=Py_ssize_t, node=int32_t, mass=int64_t, weight=double, level=double, low=Py_ssize_t,
    is_split=bint,
)
cdef int level_piece(Leveller state, Network graph, Py_ssize_t start, Py_ssize_t end) except -1 nogil
cdef inline int64_t share_of(Leveller state, int32_t node, double level) noexcept nogil
@cython.locals(at=Py_ssize_t, node=int32_t, arc=int32_t, excess=int64_t, amount=int64_t)
cdef int gather(Leveller state, Network graph, Py_ssize_t start, Py_ssize_t end) except -1 nogil
@cython.locals(at=Py_ssize_t, count=Py_ssize_t, active=Py_ssize_t, node=int32_t)
cdef bint cut(Leveller state, Network graph, Py_ssize_t start, Py_ssize_t end) except -1 nogil
@cython.locals(at=Py_ssize_t, listed=Py_ssize_t, node=int32_t, arc=int32_t)
cdef Py_ssize_t search(
    Leveller state, Network graph, Py_ssize_t start, Py_ssize_t count
) except -1 nogil
@cython.locals(
    at=Py_ssize_t, back=Py_ssize_t, budget=Py_ssize_t, waiting=Py_ssize_t, node=int32_t,
    arc=int32_t, lowest=int32_t, label=int32_t, excess=int64_t, amount=int64_t,
)
cdef int discharge(
    Leveller state, Network graph, Py_ssize_t start, Py_ssize_t end, Py_ssize_t listed
) except -1 nogil
