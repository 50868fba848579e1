cimport cython

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define jarlab_prefetch(cells, at) __builtin_prefetch((cells).data + 8 * (at))
    #else
    #define jarlab_prefetch(cells, at)
    #endif
    """
    void prefetch "jarlab_prefetch"(long long[::1] cells, Py_ssize_t at) nogil

@cython.final
cdef class Lookup:
    cdef Py_ssize_t count, mask
    cdef long long[::1] slots

    cdef void warm(self, long long hashed) noexcept nogil
    cdef Py_ssize_t first(self, long long hashed) except -1 nogil
    cdef inline Py_ssize_t next(self, long long hashed, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupant(self, Py_ssize_t slot) except -1 nogil
    cdef Py_ssize_t occupy(self, Py_ssize_t slot, long long hashed) except -1 nogil
    @cython.locals(old="long long[::1]")
    cpdef reserve(self, Py_ssize_t count)
