cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.floats cimport as_double, greater, lesser, ordered
from cutwater.kernels.topologies.cost_table cimport CostTable
from cutwater.kernels.topologies.neighbours cimport NONE

cdef enum:
    # A list holds about 15 columns with this rank, and never more than LONGEST_LIST.
    RANK = 10
    LONGEST_LIST = 24
    # A list that ties leave shorter than this is filled with tied columns.
    SHORTEST_LIST = 6
    LONG_ROW = 128  # From this length, it pays to compare a row with the one before.

cdef double UNDERFLOW, PRECISION, FINEST

cdef struct Bidder:
    double bound  # No column outside the list has a lower key.
    double paid  # The cost of the column that it holds.
    int32_t column
    int32_t count  # Of its list.


@cython.locals(exponent=int64_t, unit=double)
cpdef (double, double) doubt_of(double size, Py_ssize_t rows, double gap) noexcept nogil


@cython.final
@cython.no_gc
cdef class Market:
    cdef readonly CostTable table
    cdef Py_ssize_t rows, unmatched
    cdef Bidder* bidders
    cdef double* prices
    cdef double* slacks
    cdef double* costs
    cdef int32_t* owners
    cdef int32_t* originals
    cdef int32_t* columns
    cdef double size, gap
    cdef Py_ssize_t capacity
    # What `choose` found: the place in the lists of the best column, its key, and the next key.
    cdef Py_ssize_t best
    cdef double best_key, second_key

    cdef int start(self) except -1 nogil
    cdef int allocate(self) except -1 nogil
    cdef int add_rows(self, Py_ssize_t rows) except -1 nogil
    cdef bint are_alike(self, int32_t row, int32_t other) noexcept nogil
    @cython.locals(bound=double, count=Py_ssize_t, at=Py_ssize_t, kept=Py_ssize_t)
    cdef int relist(self, int32_t row) except -1 nogil
    @cython.locals(at=Py_ssize_t)
    cdef bint prefer_free(self, int32_t row) noexcept nogil
    @cython.locals(most=double, row=int32_t, column=int32_t)
    cdef int reduce_columns(self) except -1 nogil
    @cython.locals(least=double)
    cdef double floor(self) noexcept nogil
    @cython.locals(gap=double, size=double, row=int32_t)
    cdef int settle(self) except -1 nogil
    @cython.locals(
        hub=int32_t, node=int32_t, head=int32_t, root=int32_t, at=int32_t, depth=Py_ssize_t,
        column=int32_t, first=Py_ssize_t, is_near=cython.bint,
    )
    cdef bint is_clearly_best(self, double window) except -1 nogil
    @cython.locals(row=int32_t)
    cpdef measure(self, double[::1] values, int32_t[::1] columns)
    cpdef bytes price_bytes(self)

    cdef inline void read_list(self, int32_t row) noexcept nogil:
        cdef Py_ssize_t at, best = row * self.capacity
        cdef int64_t key, first = ordered(INFINITY), second = ordered(self.bidders[row].bound)
        for at in range(best, best + self.bidders[row].count):
            key = ordered(self.costs[at] + self.prices[self.columns[at]])
            best = at if key < first else best
            first, second = min(key, first), min(max(key, first), second)
        self.best, self.best_key, self.second_key = best, as_double(first), as_double(second)

    cdef inline void expect(self, int32_t row) noexcept nogil:
        prefetch(&self.bidders[row])
        prefetch(&self.costs[row * self.capacity])
        prefetch(&self.costs[row * self.capacity] + 8)
        prefetch(&self.columns[row * self.capacity])

    cdef inline int choose(self, int32_t row) except -1 nogil:
        self.read_list(row)
        if self.best_key > self.bidders[row].bound:
            self.relist(row)
            self.read_list(row)
        return self.table.steps.add(4 + self.bidders[row].count)

    cdef inline double value(self, int32_t row) noexcept nogil:
        return self.bidders[row].paid + self.prices[self.bidders[row].column]

    cdef inline void raise_price(self, int32_t column, double rise) noexcept nogil:
        self.prices[column] = self.prices[column] + rise

    cdef inline void release(self, int32_t row) noexcept nogil:
        self.owners[self.bidders[row].column] = NONE
        self.bidders[row].column = NONE
        self.unmatched += 1

    cdef inline void hold(self, int32_t row, int32_t column, double cost) noexcept nogil:
        self.owners[column], self.bidders[row].column, self.bidders[row].paid = row, column, cost
