cimport cython
from libc.math cimport INFINITY, fabs, fma
from libc.stdint cimport int8_t

from cutwater.kernels.support.float_sums cimport (
    FloatSum, add, add_product, leading, nearest_quotient, rounding_error
)
from cutwater.kernels.support.floats cimport Bits
from cutwater.kernels.support.steps cimport BLOCK, StepCounter

# A point on a wall, after `nodes` nodes. It lies `lift` above their total mass. The coordinates
# `x` and `y` are rounded.
cdef struct Corner:
    double x, y, lift
    Py_ssize_t nodes

ctypedef Corner* Corners

# The corners from `first` to `last`, of which the first is the apex.
cdef struct Hull:
    Corner* start
    Corner* first
    Corner* last

# The sum `high + low`, which is off by at most `lost`.
cdef struct Near:
    double high, low, lost


@cython.final
cdef class RunningSums:
    cdef double[::1] limbs, splitters
    cdef Py_ssize_t width
    cdef double error, step

    @cython.locals(row=cython.p_double, splitters=cython.p_double, width=Py_ssize_t, rest=double, tail=double, steps=StepCounter)
    cpdef int fill(self, const double[:] ones, const double[:] others) except -1
    @cython.locals(total=double)
    cdef inline double rounded(self, Py_ssize_t nodes) noexcept nogil
    cdef inline double limb(self, Py_ssize_t limb, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    @cython.locals(near=Near)
    cdef inline Near between(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil


@cython.final
cdef class TautString:
    cdef RunningSums masses, weights
    cdef double[::1] levels
    cdef int8_t[::1] slopes
    cdef double x_error, y_error

    @cython.locals(
        room=cython.double[::1], floor=Hull, roof=Hull, low=Corner, high=Corner, corner=Corners,
        node=Py_ssize_t,
        steps=StepCounter, count=Py_ssize_t, has_begun=bint,
    )
    cpdef int pull(
        self, const double[:] weights, const double[:] forward, const double[:] backward
    ) except -1
    cdef inline void extend(self, Hull* own, Hull* other, Corner* corner, int side) noexcept nogil
    cdef inline double turn(self, Corner* start, Corner* middle, Corner* end) noexcept nogil
    @cython.locals(cross=FloatSum)
    cdef double exact_turn(self, Corner* start, Corner* middle, Corner* end) noexcept nogil
    @cython.locals(mass=Near, weight=Near, bits=Bits, is_power=bint)
    cdef void fix(self, Corner* start, Corner* end, int slope) noexcept nogil
    @cython.locals(mass=FloatSum, weight=FloatSum)
    cdef double exact_level(self, Corner* start, Corner* end) noexcept nogil


cdef void add_near(Near* near, double term) noexcept nogil
