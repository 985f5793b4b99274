cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport NONE, Adjacency


@cython.locals(
    component=int32_t[::1], found=int32_t[::1], low=int32_t[::1], current=int32_t[::1],
    path=int32_t[::1], waiting=int32_t[::1], depth=int32_t, top=int32_t, count=int32_t,
    clock=int32_t, node=int32_t, size=Py_ssize_t,
)
cpdef strong_components(Adjacency graph, int nodes)
