cimport cython
from libc.math cimport INFINITY, fabs, ldexp, rint
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.floats cimport as_double, greater, lesser, ordered
from cutwater.kernels.support.steps cimport StepCounter

ctypedef fused Real:
    float
    double


@cython.locals(
    numbers=int32_t[::1], used=Py_ssize_t[::1], count=int32_t, at=Py_ssize_t, floor=double,
    scale=double,
)
cpdef renumber(
    int32_t[::1] columns, double[::1] costs, const double[::1] prices, double unit, double most
)

@cython.locals(
    steps=StepCounter, finest=double, one=double, other=double, number=double, rest=double,
    place=Py_ssize_t, at=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t, bits=int64_t, size=double,
)
cpdef double add_remainders(
    const Real[::1] values,
    Py_ssize_t width,
    const Py_ssize_t[::1] rows,
    const Py_ssize_t[::1] cols,
    const int64_t[::1] starts,
    const int32_t[::1] columns,
    double[::1] costs,
    int sign,
    int shift,
) except -1
