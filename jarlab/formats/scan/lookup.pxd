cimport cython

@cython.final
cdef class Lookup:
    cdef Py_ssize_t count, mask
    cdef long long[::1] slots

    cdef Py_ssize_t first(self, long long hashed) except -1 nogil
    cdef Py_ssize_t next(self, long long hashed, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupant(self, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupy(self, Py_ssize_t slot, long long hashed) except -1 nogil
    @cython.locals(old="long long[::1]")
    cdef _grow(self)
