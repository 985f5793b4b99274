cimport cython
from cpython.list cimport PyList_GET_ITEM
from libc.stdint cimport int32_t, int64_t, uint64_t

from cutwater.kernels.support.buffers cimport AHEAD, prefetch
from cutwater.kernels.support.steps cimport StepCounter

cdef uint64_t GOLDEN


@cython.locals(slots=int32_t[::1], distinct=int64_t[::1], bits=cython.int, last=Py_ssize_t,
               count=int32_t)
cpdef number_integers(const int64_t[::1] names, int32_t[::1] numbers)

@cython.locals(mixed=uint64_t)
cdef Py_ssize_t first_slot(uint64_t name, int bits) noexcept nogil

@cython.locals(hashes=int64_t[::1], distinct=list, known=dict)
cpdef list number_objects(list names, int32_t[::1] numbers)

cpdef bint copy_integers(list items, int64_t[::1] copy) except -1

@cython.locals(column=list)
cpdef list columns_of(list rows, Py_ssize_t width)
