cimport cython
from libc.stdint cimport int32_t, uint8_t


@cython.final
cdef class Queue:
    cdef int32_t[::1] ring
    cdef uint8_t[::1] holds
    cdef Py_ssize_t front, back, length

    cdef inline void put(self, int32_t node) noexcept nogil:
        if not self.holds[node]:
            self.ring[self.back] = node
            self.back = self.back + 1 if self.back + 1 < self.ring.shape[0] else 0
            self.length += 1
            self.holds[node] = True

    cdef inline int32_t take(self) noexcept nogil:
        cdef int32_t node = self.ring[self.front]
        self.front = self.front + 1 if self.front + 1 < self.ring.shape[0] else 0
        self.length -= 1
        if self.length == 0:  # A short queue stays in cache.
            self.front = self.back = 0
        self.holds[node] = False
        return node

    cdef inline void clear(self) noexcept nogil:
        while self.length:
            self.take()

    cdef inline int32_t peek(self, Py_ssize_t ahead) noexcept nogil:
        cdef Py_ssize_t place = self.front + ahead
        return self.ring[place if place < self.ring.shape[0] else place - self.ring.shape[0]]
