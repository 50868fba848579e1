cimport cython

from jarlab.formats.scan.lookup cimport Lookup
from jarlab.formats.scan.rows cimport Rows
from jarlab.formats.scan.texts cimport Texts

include "spans.pxi"

@cython.final
cdef class Records:
    cdef readonly Texts texts
    cdef Lookup member_lookup
    cdef readonly Rows members, classes, ends, interfaces, methods, fields, calls, field_refs
    cdef readonly Rows type_refs, strings, numbers, annotations, values, handles

    cdef int warm_member(self, long long owner, long long name, long long descriptor) except -1 nogil
    cdef int warm_known(self) except -1 nogil
    cdef Py_ssize_t _hash(self, long long owner, long long name, long long descriptor) noexcept nogil
    cdef Py_ssize_t member(self, long long owner, long long name, long long descriptor) except -1 nogil
    cdef Py_ssize_t add_class(
        self, int unit, int name, int access, int declared, int superclass, int source_file, int version, int size
    ) except -1 nogil
