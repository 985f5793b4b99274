cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from cutwater.kernels.support.floats cimport lesser


@cython.locals(
    numbers=int32_t[::1], used=Py_ssize_t[::1], count=int32_t, at=Py_ssize_t, floor=double,
    scale=double,
)
cpdef renumber(
    int32_t[::1] columns, double[::1] costs, const double[::1] prices, double unit, double most
)
