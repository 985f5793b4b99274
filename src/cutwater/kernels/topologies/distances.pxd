cimport cython
from libc.math cimport fabs, sqrt

from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    SQEUCLIDEAN, EUCLIDEAN, CITYBLOCK
    STRIP = 64  # Columns whose coordinates stay in the cache while all the rows pass by.


cdef inline void measure(
    const double* point, const double* axes, Py_ssize_t stride, Py_ssize_t dimensions, int metric,
    double* costs, Py_ssize_t count,
) noexcept nogil:
    # The distances to `count` points, whose coordinates on one axis lie together.
    cdef Py_ssize_t at, axis
    cdef double here
    for at in range(count):
        costs[at] = 0
    for axis in range(dimensions):
        here = point[axis]
        if metric == CITYBLOCK:
            for at in range(count):  # Vectorised.
                costs[at] += fabs(here - axes[at])
        else:
            for at in range(count):  # Vectorised.
                costs[at] += (here - axes[at]) * (here - axes[at])
        axes += stride
    if metric == EUCLIDEAN:
        for at in range(count):  # Vectorised.
            costs[at] = sqrt(costs[at])


@cython.locals(
    table=double[:, ::1], strip=double[:, ::1], steps=StepCounter, first=Py_ssize_t, count=Py_ssize_t,
    row=Py_ssize_t, dimensions=Py_ssize_t,
)
cpdef all_distances(const double[:, ::1] x, y, int metric)
