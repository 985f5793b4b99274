cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.floats cimport as_double, ordered
from cutwater.kernels.support.heap cimport Heap
from cutwater.kernels.topologies.market cimport LONGEST_LIST, Market
from cutwater.kernels.topologies.neighbours cimport NONE

cdef struct Label:
    double distance
    double cost  # Of the entry by which the search came.
    int32_t row


@cython.final
cdef class Hungarian:
    cdef Market market
    cdef Label[::1] labels
    cdef double[::1] bases
    cdef int32_t[::1] found
    cdef Heap heap
    cdef Py_ssize_t count, width
    cdef double radius, shortest
    cdef int32_t end
    cdef readonly list crowded

    @cython.locals(row=int32_t, is_stuck=cython.bint, limit=int64_t)
    cpdef bint solve(self, int64_t budget) except -1
    @cython.locals(node=int32_t, has_dummy=cython.bint)
    cdef bint search(self, int32_t start) except -1 nogil
    @cython.locals(nearer=int32_t[LONGEST_LIST], count=Py_ssize_t)
    cdef int scan(self, int32_t row) except -1 nogil
    cdef int scan_rest(self, int32_t row) except -1 nogil
    cdef inline void reach(
        self, int32_t column, double distance, int32_t row, double cost
    ) noexcept nogil
    @cython.locals(column=int32_t)
    cdef void augment(self) noexcept nogil
