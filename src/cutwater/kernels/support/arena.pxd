cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize

cdef enum:
    CHUNK = 32768  # In bytes. Smaller pieces share an allocation.


@cython.final
@cython.no_gc
cdef class Arena:
    cdef object chunks
    cdef char* start
    cdef Py_ssize_t size, used
    cdef Py_ssize_t spilled  # The bytes in use in earlier chunks.

    cdef int grow(self, Py_ssize_t size) except -1 nogil
    @cython.locals(size=Py_ssize_t)
    cdef int merge(self) except -1 nogil

    cdef inline void* take(self, Py_ssize_t size) except NULL nogil:
        size = (size | 15) + 1  # Every piece is aligned, and none is empty.
        if self.used + size > self.size:
            self.grow(size)
        self.used += size
        return self.start + self.used - size

    cdef inline int rewind(self) except -1 nogil:
        if self.spilled:
            self.merge()
        self.used = 0
        return 0


cdef inline char* address_of(object owner) except? NULL:
    # The caller must keep the owner alive.
    cdef Py_buffer view
    PyObject_GetBuffer(owner, &view, PyBUF_SIMPLE)
    cdef char* start = <char*>view.buf
    PyBuffer_Release(&view)
    return start
