cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network, first_ahead, set_pair


@cython.locals(gain=double)
cpdef int pose_gains(
    int64_t[::1] excess,
    const double[::1] paid,
    const double[::1] offered,
    double scale,
    double cap,
    int64_t error,
) except -1
@cython.locals(
    steps=StepCounter, node=int32_t, pair=Py_ssize_t, link=double, sent=int64_t,
    both=int64_t, one=int64_t, other=int64_t, most=int64_t, charge=int64_t,
)
cpdef int pose_pairs(
    Network graph,
    int64_t[::1] excess,
    int32_t margin,
    const int32_t[::1] links,
    const double[:, ::1] distances,
    const int32_t[::1] labels,
    Py_ssize_t alpha,
    int32_t[::1] charges,
    bint is_warm,
    int64_t error,
) except -1
@cython.locals(node=int32_t, pair=Py_ssize_t)
cpdef int read_charges(Network graph, int32_t start, int32_t end, int32_t[::1] charges) except -1
