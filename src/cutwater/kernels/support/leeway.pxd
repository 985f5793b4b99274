cimport cython
from libc.float cimport DBL_EPSILON, DBL_MAX, DBL_MIN
from libc.math cimport fabs, floor, nextafter, signbit
from libc.stdint cimport int64_t
from libc.stdlib cimport qsort

from cutwater.kernels.support.arena cimport Arena
from cutwater.kernels.support.exact_array cimport WORD_BITS, ExactArray
from cutwater.kernels.support.floats cimport Bits, greater, lesser
from cutwater.kernels.support.words cimport (
    FRACTION_WORDS, PRODUCT_WORDS, Binary, add_product, binary_of, no_words,
)

cdef enum:
    # The gaps between floats by which any number may move. A share of a sum has been rounded in the
    # sum and in the division, and perhaps once more in scaling.
    GAPS = 4

cdef struct Mover:
    double leeway
    int at
    char is_demand
    char rank


@cython.final
cdef class FloatType:
    cdef double epsilon, least, most, least_difference
    cdef bint is_narrow

    @cython.locals(power=Bits)
    cdef inline double gap(self, double size) noexcept nogil
    @cython.locals(gaps=double)
    cdef inline bint holds(self, double size) noexcept nogil
    @cython.locals(at=Py_ssize_t, size=double, has_fraction=cython.bint)
    cdef bint write_steps(self, const double* floats, Py_ssize_t count, double* steps) noexcept nogil
    @cython.locals(
        at=Py_ssize_t, size=double, total=double, gaps=double, is_all_narrow=cython.bint
    )
    cdef void write_leeway(self, const double* floats, Py_ssize_t count, double* leeway) noexcept nogil
    cpdef int fill_steps(self, const double[::1] floats, double[::1] steps) except -1


cdef FloatType DOUBLE


cdef int compare_movers(const void* first, const void* second) noexcept nogil


@cython.final
cdef class Leeway:
    cdef Arena arena
    cdef ExactArray work, product
    cdef double* steps
    cdef Mover* movers
    cdef Py_ssize_t count

    cdef int restart(self, Py_ssize_t count) except -1 nogil
    @cython.locals(at=Py_ssize_t)
    cdef void add(
        self, const double* floats, Py_ssize_t count, FloatType type_, bint are_demands
    ) noexcept nogil
    cpdef int add_floats(self, const double[::1] floats, FloatType type_, bint are_demands) except -1
    @cython.locals(at=Py_ssize_t)
    cpdef int add_fixed(self, Py_ssize_t count, bint are_demands) except -1
    @cython.locals(at=Py_ssize_t, steps=double[::1])
    cpdef as_array(self)
    @cython.locals(at=Py_ssize_t, word=Py_ssize_t, heavy=cython.bint, mover=Mover, step=Binary)
    cpdef bint even_out(self, ExactArray sizes, ExactArray scale, int shift) except -1 nogil
