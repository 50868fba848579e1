cimport cython

from jarlab.formats.scan.lookup cimport Lookup

include "spans.pxi"

@cython.final
cdef class Texts:
    cdef Lookup lookup
    cdef readonly Py_ssize_t count
    cdef const unsigned char[::1] source
    cdef unsigned char[::1] data
    cdef int[::1] offsets

    cdef Py_ssize_t warm(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    cdef int warm_known(self) except -1 nogil
    cdef Py_ssize_t add(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    cdef Py_ssize_t add_class_name(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    cdef Py_ssize_t add_marked(self, Py_ssize_t start, Py_ssize_t end, Py_ssize_t mark, bint dotted) except -1 nogil
    cdef Py_ssize_t _stage(self, Py_ssize_t start, Py_ssize_t end, bint is_ascii, bint dotted) except -1 nogil
    cdef Py_ssize_t _transcode(self, Py_ssize_t position, Py_ssize_t end, Py_ssize_t at) except -1 nogil
    cdef inline Py_ssize_t _unit_size(self, Py_ssize_t position, Py_ssize_t end) except -1 nogil
    cdef inline Py_ssize_t _unit(self, Py_ssize_t position, Py_ssize_t size) except -1 nogil
    cdef inline Py_ssize_t _put(self, Py_ssize_t point, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _put_escape(self, Py_ssize_t surrogate, Py_ssize_t at) except -1 nogil
