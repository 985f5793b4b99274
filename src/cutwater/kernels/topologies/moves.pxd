cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport BLOCK, StepCounter
from cutwater.kernels.topologies.lattice cimport Network


@cython.locals(steps=StepCounter, both=int64_t, one=int64_t, other=int64_t, most=int64_t, charge=int64_t)
cpdef int pose_move(
    Network graph,
    int64_t[::1] excess,
    const int32_t[:, ::1] pairs,
    const double[::1] links,
    const double[:, ::1] distances,
    const int32_t[::1] labels,
    Py_ssize_t alpha,
    int32_t[::1] charges,
    bint is_warm,
) except -1
cpdef int read_charges(Network graph, const int32_t[:, ::1] pairs, int32_t[::1] charges) except -1
