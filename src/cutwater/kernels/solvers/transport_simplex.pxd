cimport cython
from libc.math cimport INFINITY, fabs, rint
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.arena cimport address_of
from cutwater.kernels.support.exact_array cimport WORD_BITS, ExactArray, add_words, is_less_words
from cutwater.kernels.support.words cimport (
    add_shifted, bit_length, length_of_total, no_words, word_from,
)
from cutwater.kernels.topologies.basis cimport Basis, Branch
from cutwater.kernels.topologies.cost_table cimport GROUPS, CostTable
from cutwater.kernels.topologies.market cimport doubt_of
from cutwater.kernels.topologies.neighbours cimport NONE
from cutwater.kernels.topologies.shortlist cimport Arc, best_of_next_block

cdef enum:
    # A pass lists this many arcs for each node, and keeps as many. From 3 to 6 measure alike.
    LISTED_PER_NODE = 4
    # Entries that a caller has picked are nearly all good, so their blocks are this much shorter.
    THRIFT = 16


@cython.final
cdef class Transport:
    cdef CostTable table
    cdef Basis tree
    cdef ExactArray flows
    cdef Arc* arcs
    cdef double* column_prices
    cdef int32_t* falling
    cdef int32_t* rising
    cdef Py_ssize_t rows, cols, room, listed, per_row, low_bits
    cdef readonly double unit, window
    cdef double scale
    cdef bint is_short

    cdef int start(self, ExactArray masses) except -1
    @cython.locals(root=Py_ssize_t, node=Py_ssize_t, row=Py_ssize_t, size=Py_ssize_t, cost=double)
    cdef int restart(self, ExactArray masses) except -1 nogil
    @cython.locals(outside=double, rows=Py_ssize_t, row=Py_ssize_t)
    cdef int measure_table(self) except -1 nogil
    cdef inline int64_t rounded(self, Py_ssize_t at) noexcept nogil
    @cython.locals(node=int32_t, row=int32_t)
    cpdef int set_costs(self, CostTable table) except -1
    cpdef int offer(self, const Py_ssize_t[::1] rows, const Py_ssize_t[::1] columns) except -1
    cpdef int improve(
        self, const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] costs, int64_t most
    ) except -1
    @cython.locals(
        index=Py_ssize_t, count=Py_ssize_t, row=int32_t, column=int32_t, node=int32_t, cost=int64_t
    )
    cpdef int plant(self, const int32_t[::1] rows, const int32_t[::1] columns, const double[::1] costs) except -1
    @cython.locals(ends=int64_t[:, ::1], node=int32_t, parent=int32_t, at=Py_ssize_t)
    cpdef arcs_from_leaves(self)
    cpdef int solve(self) except -1
    cdef int run(self) except -1 nogil
    @cython.locals(node=Py_ssize_t, at=Py_ssize_t, word=Py_ssize_t)
    cdef void set_first_flows(self, ExactArray masses) noexcept nogil
    @cython.locals(node=int32_t, above=int32_t, column=int32_t, index=Py_ssize_t, row=Py_ssize_t)
    cdef bint finds_near_tie(self) except -1 nogil
    @cython.locals(is_tied=cython.bint)
    cpdef bint has_near_tie(self) except -1
    @cython.locals(amounts=ExactArray)
    cpdef tuple read(self)
    @cython.locals(
        count=Py_ssize_t, used=Py_ssize_t, at=Py_ssize_t, last=Py_ssize_t, node=Py_ssize_t,
        row=Py_ssize_t, column=Py_ssize_t, word=Py_ssize_t, bit=Py_ssize_t, is_real=cython.bint,
    )
    cdef Py_ssize_t write_plan(self, int64_t* ends, ExactArray amounts) except -1 nogil
    @cython.locals(prices=double[::1], node=Py_ssize_t)
    cpdef prices(self)
    cdef void price_columns(self) noexcept nogil
    @cython.locals(arc=int32_t, block=Py_ssize_t, cursor=Py_ssize_t)
    cdef int pivot_listed(self, int64_t most, Py_ssize_t thrift) except -1 nogil
    @cython.locals(kept=Py_ssize_t, mean=double, arc=Arc)
    cdef void drop_dear_arcs(self) noexcept nogil
    @cython.locals(
        row=int32_t, count=Py_ssize_t, stretch=Py_ssize_t, first=Py_ssize_t, best=Py_ssize_t,
        limit=double, least=double, arc=Arc,
    )
    cdef int list_arcs(self) except -1 nogil
    @cython.locals(
        top=int32_t, one=int32_t, other=int32_t, at_head=cython.bint, node=int32_t, slot=int32_t,
        size=int32_t, falls=Py_ssize_t, rises=Py_ssize_t, at=Py_ssize_t, width=Py_ssize_t,
        at_tail=cython.bint, is_falling=cython.bint, parent=int32_t,
    )
    cdef int pivot(self, Arc arc) except -1 nogil
