cimport cython
from libc.math cimport INFINITY, ldexp
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from cutwater.kernels.solvers.transport_simplex cimport Transport
from cutwater.kernels.support.arena cimport address_of
from cutwater.kernels.support.exact_array cimport WORD_BITS, ExactArray
from cutwater.kernels.support.leeway cimport FloatType, Leeway
from cutwater.kernels.support.words cimport (
    FRACTION_BITS, DotProduct, cross_scale, nearest_float, nearest_quotient, no_words, write_dot,
    write_sizes, zero_words,
)
from cutwater.kernels.topologies.cost_table cimport CostTable
from cutwater.kernels.topologies.slots cimport Slot, decided_bits, exponent_of, is_float

cdef struct Span:
    int64_t first, length, float_bytes


cpdef int penalty_bits(double largest, int64_t steps, int exponent, bint has_floats) noexcept nogil


@cython.final
cdef class BatchShipper:
    cdef object owners  # Of the memory behind the pointers.
    cdef Slot* slots
    cdef Span* spans
    cdef char* numbers
    cdef double* flows
    cdef const double[::1] masses
    cdef double[::1] penalties
    cdef bint is_partial, are_shares
    cdef int exponent, shift
    cdef FloatType half, single, full
    cdef Leeway leeway
    cdef DotProduct dot
    cdef ExactArray sizes, shares, total, amounts, work, one
    cdef CostTable table
    cdef Transport simplex

    @cython.locals(at=Py_ssize_t, has_float_masses=cython.bint)
    cpdef solve(self, Py_ssize_t first, Py_ssize_t end)
    @cython.locals(size=int64_t, bad=int64_t, row=Py_ssize_t, at=Py_ssize_t)
    cdef bint read_costs(self, Slot* slot) except -1 nogil
    @cython.locals(height=Py_ssize_t, count=Py_ssize_t, row=Py_ssize_t)
    cdef bint read_masses(self, Span* spans) except -1 nogil
    @cython.locals(limit=double, at=Py_ssize_t)
    cdef bint copy_side(self, Span* span, double* floats, Py_ssize_t count) noexcept nogil
    cdef void add_leeway(
        self, const double* floats, Py_ssize_t count, int64_t float_bytes, bint are_demands
    ) noexcept nogil
    @cython.locals(
        steps=int64_t, penalty=cython.int, bits=cython.int, row=Py_ssize_t, is_whole=cython.bint
    )
    cdef bint ship(self, Slot* slot) except -1 nogil
    @cython.locals(count=Py_ssize_t, used=Py_ssize_t, at=Py_ssize_t, size=double)
    cdef bint record(self, Slot* slot, bint has_float_masses) except -1 nogil
    cdef double nearest(self, ExactArray numbers, Py_ssize_t at, int exponent) except -1 nogil
