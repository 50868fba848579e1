cimport cython

include "spans.pxi"

@cython.final
cdef class Lookup:
    cdef Py_ssize_t count, mask, waiting
    cdef long long[::1] slots
    cdef int[::1] coming

    cdef int warm(self, long long hashed) except -1 nogil
    cdef Py_ssize_t probable(self) except -1 nogil
    cdef Py_ssize_t first(self, long long hashed) except -1 nogil
    cdef inline Py_ssize_t next(self, long long hashed, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupant(self, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupy(self, Py_ssize_t slot, long long hashed) except -1 nogil
    @cython.locals(old="long long[::1]")
    cpdef reserve(self, Py_ssize_t count)
