cimport cython
from libc.math cimport INFINITY, exp2, log2
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.queue cimport Queue
from cutwater.kernels.topologies.market cimport Market
from cutwater.kernels.topologies.neighbours cimport NONE

cdef enum:
    SAMPLES = 32


@cython.final
cdef class Auction:
    cdef Market market
    cdef Queue waiting

    @cython.locals(row=int32_t, bids=int64_t)
    cpdef bint bid(self, double tolerance, double most, Py_ssize_t left, int64_t budget) except -1
    @cython.locals(row=int32_t)
    cpdef int release(self, double tolerance) except -1
    @cython.locals(row=int32_t, total=double, count=int64_t, gap=double, samples=int64_t, at=Py_ssize_t)
    cpdef double typical_gap(self, bint is_listed) except -1
