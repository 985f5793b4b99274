cimport cython
from libc.math cimport INFINITY, fabs, rint
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp

from cutwater.kernels.support.arena cimport Arena, address_of
from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.floats cimport greater, lesser
from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    # A block of a row has so many lanes, each of which takes every 16th key, to this depth.
    GROUPS = 16
    DEPTH = 8
    BLOCK_SIZE = 128  # GROUPS times DEPTH. A checked build cannot multiply here.
    LOOK_AHEAD = 512  # In numbers. A row that is read again has seldom stayed in the cache.

ctypedef fused Stored:
    float
    int32_t
    int64_t


@cython.final
@cython.no_gc
cdef class CostTable:
    cdef readonly Py_ssize_t height, cols, width, longest, entries
    cdef readonly object array
    cdef readonly double factor
    cdef readonly bint has_bad_entry
    cdef readonly const double[::1] outside
    cdef const char* numbers
    cdef const int32_t[::1] columns
    cdef const int64_t[::1] starts
    cdef Arena arena
    cdef double* widened
    cdef double* least
    cdef int32_t* found
    cdef int32_t* low_lanes
    cdef char kind
    cdef bint is_sparse, has_outside, shares_outside
    cdef StepCounter steps
    # The row that was loaded last.
    cdef const double* values
    cdef const double* prices
    cdef const int32_t* places
    cdef Py_ssize_t stored, length, blocks, lanes, groups
    cdef double outside_cost
    cdef int32_t outside_column

    @cython.locals(room=Py_ssize_t)
    cdef int point_at(self, const char* numbers, Py_ssize_t height, Py_ssize_t cols) except -1 nogil
    cdef const double* read(self, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    @cython.locals(at=Py_ssize_t, number=double)
    cdef double number(self, Py_ssize_t row, Py_ssize_t column) noexcept nogil
    @cython.locals(size=Py_ssize_t)
    cdef bint are_equal(self, Py_ssize_t row, Py_ssize_t other) noexcept nogil
    cdef double cost_in(self, Py_ssize_t row, int32_t column) except? -1 nogil
    cpdef costs_of(self, const int32_t[::1] columns, double[::1] costs)
    @cython.locals(first=Py_ssize_t)
    cdef int load(self, Py_ssize_t row) except -1 nogil
    @cython.locals(
        groups=double[GROUPS], bad=int64_t, count=Py_ssize_t, lane=Py_ssize_t, step=Py_ssize_t,
        low=double, total=double, first=Py_ssize_t,
    )
    cdef int price(self, Py_ssize_t row, const double* prices) except -1 nogil
    @cython.locals(count=Py_ssize_t, low=Py_ssize_t, deep=Py_ssize_t, at=Py_ssize_t, first=Py_ssize_t)
    cdef Py_ssize_t gather(self, double limit) noexcept nogil
    @cython.locals(count=Py_ssize_t, first=Py_ssize_t, at=Py_ssize_t, is_any=int64_t, distance=double)
    cdef Py_ssize_t gather_nearer(
        self, double base, const double* distances, double limit
    ) noexcept nogil
    @cython.locals(dense=Py_ssize_t, at=Py_ssize_t)
    cdef void lower_slacks(self, double value, double* slacks) noexcept nogil
    @cython.locals(minima=double[GROUPS], below=int64_t, low=double, high=double)
    cdef double low_key(self, int rank) noexcept nogil
    @cython.locals(most=double[GROUPS], first=Py_ssize_t, size=double)
    cdef double find_largest(self) except -1 nogil
    cpdef double largest(self) except -1
    @cython.locals(dearest=double, count=Py_ssize_t)
    cdef Py_ssize_t count_dearest(self, Py_ssize_t row) except -1 nogil
    @cython.locals(broken=int64_t)
    cdef bint scales_to_whole(self, double scale) except -1 nogil
    @cython.locals(is_whole=cython.bint)
    cpdef bint is_whole(self, double scale) except -1

    cdef inline int32_t column(self, Py_ssize_t at) noexcept nogil:
        if at == self.stored:
            return self.outside_column
        return self.places[at] if self.places else <int32_t>at

    cdef inline double cost(self, Py_ssize_t at) noexcept nogil:
        return self.outside_cost if at == self.stored else self.values[at] * self.factor

    cdef inline double key(self, Py_ssize_t at) noexcept nogil:
        return self.cost(at) + self.prices[self.column(at)]


cdef inline void widen(const Stored* values, double* widened, Py_ssize_t count) noexcept nogil
