cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from cutwater.kernels.topologies.neighbours cimport ABSENT, LEFT, RIGHT
from cutwater.kernels.support.steps cimport StepCounter

ctypedef const uint8_t[::1] Bytes
ctypedef const uint64_t[::1] Words

ctypedef fused Given:
    uint8_t
    uint64_t

ctypedef fused Padded:
    uint8_t
    int32_t


@cython.final
cdef class Grid:
    cdef readonly Py_ssize_t rows, cols, size, origin, row_step, col_step
    cdef readonly bint transposed
    cdef Py_ssize_t lines, length, stride

    @cython.locals(padded=uint8_t[::1])
    cpdef spread_flags(self, const uint8_t[::1] flags)
    @cython.locals(padded=int32_t[::1], narrow=Bytes, wide=Words)
    cpdef spread_counts(self, counts, uint32_t ceiling)
    cdef int spread(self, const Given[::1] values, Padded[::1] padded, uint32_t ceiling) except -1

    @cython.locals(along=int32_t[::1], across=int32_t)
    cpdef int count_jumps_to_rim(self, int32_t[::1] jumps, Py_ssize_t step) except -1

    cpdef int paint(
        self, uint8_t[::1] side, const uint8_t[::1] row_colours, const uint8_t[::1] col_colours
    ) except -1
