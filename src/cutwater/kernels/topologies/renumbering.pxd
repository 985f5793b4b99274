cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.support.buffers cimport AHEAD
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport NONE
from cutwater.kernels.topologies.residual cimport Residual


@cython.locals(shift=int32_t[::1], copy=Residual, slots=int32_t)
cpdef tuple renumber(Residual graph, const int32_t[::1] order, const int32_t[::1] number)

@cython.locals(order=int32_t[::1], number=int32_t[::1], front=Py_ssize_t, back=Py_ssize_t)
cpdef tuple breadth_first(Residual graph, Py_ssize_t most_waiting, Py_ssize_t hub)
