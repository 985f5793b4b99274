cimport cython
from libc.stdint cimport int32_t


cpdef int tighten(
    const int32_t[::1] nodes,
    const int32_t[::1] via,
    const int32_t[::1] tails,
    const int32_t[::1] heads,
    object[::1] costs,
    object[::1] prices,
) except -1

@cython.locals(index=Py_ssize_t)
cpdef int pass_up(
    const int32_t[::1] nodes,
    const int32_t[::1] via,
    const int32_t[::1] tails,
    const int32_t[::1] heads,
    object[::1] limits,
    object[::1] flows,
    object[::1] excess,
) except -1
