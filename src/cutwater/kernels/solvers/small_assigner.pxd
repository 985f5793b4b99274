cimport cython
from libc.math cimport INFINITY, ldexp
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.floats cimport lesser
from cutwater.kernels.topologies.neighbours cimport NONE

cdef enum:
    # Beyond these sizes, short lists beat whole rows, and near ties become common.
    MOST_ROWS = 128
    MOST_COLS = 1024
    MOST_ARCS = 512  # Near ties. The searches themselves leave about one for each row.
    # In entries. On a larger table whose rows are alike, an `Assigner` can be twice as fast. A single
    # call has its own copy of a table this small, so no number changes between two passes.
    MOST_EXACT = 8192
    LIMIT_BITS = 27
    LIMIT = 134217728  # 2**27
    CLOSED = 1073741824  # 2**30
    SPARE_BITS = 2  # A forbidden entry costs four times any other, so that few answers use one.

ctypedef fused Entry:
    float
    double
    int32_t
    int64_t

cdef union NarrowBits:
    float real
    int32_t whole


cdef inline bint is_integer(Entry number) noexcept nogil:
    return Entry is int32_t or Entry is int64_t


cdef inline int32_t size_bits(Entry number) noexcept nogil:
    # The bits of a positive float32 are in the order of its size.
    cdef NarrowBits bits
    bits.real = <float>number
    return bits.whole & 2147483647


cdef inline int32_t top_bits(const Entry* numbers, Py_ssize_t count) noexcept nogil:
    # The `size_bits` of a number that, rounded up to the next power of two, bounds all of these.
    cdef Py_ssize_t at
    cdef int32_t top = 0
    cdef Entry spread = 1
    if Entry is int32_t or Entry is int64_t:
        for at in range(count):  # Vectorised.
            spread |= ~numbers[at] if numbers[at] < 0 else numbers[at]
        return size_bits(spread)
    else:
        for at in range(count):  # Vectorised.
            top = max(top, size_bits(numbers[at]))
        return top


cdef inline int32_t rounded(Entry number, double scale) noexcept nogil:
    # The scale is a power of two, so only the cast rounds.
    if Entry is float:
        return <int32_t>(number * <float>scale)
    else:
        return <int32_t>(number * scale)


@cython.final
cdef class SmallAssigner:
    cdef int32_t* costs  # The owner must point this at room for a table.
    cdef int32_t[MOST_COLS] prices, owners
    cdef int32_t[MOST_ROWS] columns, lone_keys
    cdef int32_t height, width, stride, window
    cdef double scale
    cdef bint is_exact

    @cython.locals(column=int32_t, row=int32_t)
    cdef bint solve(self) noexcept nogil
    @cython.locals(tolls=int32_t[MOST_COLS], stride=int32_t, column=int32_t, row=int32_t)
    cdef void reduce_columns(self) noexcept nogil
    @cython.locals(
        distances=int32_t[MOST_COLS], tolls=int32_t[MOST_COLS], via=int32_t[MOST_COLS],
        closed=int32_t[MOST_ROWS], reached=int32_t[MOST_ROWS], stride=int32_t, radius=int32_t,
        column=int32_t, nearest=int32_t, count=int32_t, row=int32_t, base=int32_t, at=int32_t,
        distance=int32_t, before=int32_t, limit=int32_t, near=int32_t,
    )
    cdef void augment(self, int32_t start) noexcept nogil
    @cython.locals(
        starts=int32_t[MOST_COLS], heads=int32_t[MOST_ARCS], waiting=int32_t[MOST_ROWS],
        ready=int32_t[MOST_COLS], stride=int32_t, arcs=int32_t, row=int32_t, own=int32_t,
        limit=int32_t, count=int32_t, total=int32_t, column=int32_t, near=int32_t, at=int32_t,
        done=int32_t,
    )
    cdef bint is_clearly_best(self) noexcept nogil


@cython.locals(rank=int32_t, at=int32_t)
cdef int32_t place_of(
    int32_t number, const int32_t* numbers, const int32_t* owners, int32_t count
) noexcept nogil
@cython.locals(
    width=Py_ssize_t, top=int32_t, at=Py_ssize_t, row=Py_ssize_t, exponent=cython.int, scale=double,
    forbidden=cython.float, has_forbidden=cython.bint, is_whole=cython.bint, whole=cython.int,
)
cdef bint round_table(
    SmallAssigner solver, Entry* numbers, Py_ssize_t height, Py_ssize_t cols, double sign,
    const double* outside,
) noexcept nogil
