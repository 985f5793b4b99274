cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.buffers cimport AHEAD
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network


@cython.locals(
    sides=uint8_t[::1], found=int32_t[::1], front=Py_ssize_t, back=Py_ssize_t, surpluses=Py_ssize_t,
    contacts=Py_ssize_t, enough=Py_ssize_t,
)
cpdef bint are_near(
    Network graph, const int64_t[::1] excess, int hops, Py_ssize_t wanted, StepCounter steps
) except -1
@cython.locals(residuals=double, node=int32_t, vote=int, surpluses=int, deficits=int)
cpdef bint are_weak(
    Network graph, const int64_t[::1] excess, const Py_ssize_t[::1] nodes, double ratio
) except -1
