cimport cython

cdef extern from "<string.h>" nogil:
    Py_ssize_t strlen "(Py_ssize_t)strlen"(const char*)

from jarlab.formats.scan.records cimport Records

include "spans.pxi"

cdef int CALL_SITES, CLASS_DEFS, FIELD_IDS, METHOD_HANDLES, METHOD_IDS, PROTO_IDS, STRING_IDS, TYPE_IDS

@cython.final
cdef class DexPool:
    cdef Records records
    cdef const unsigned char[::1] data
    cdef unsigned char[::1] scratch
    cdef long long[::1] sizes, counts, starts
    cdef int[::1] strings, descriptors, class_names, type_starts, type_ends, protos, fields, methods, writers
    cdef Py_ssize_t at, joined, budget, floor

    cdef int spend(self, Py_ssize_t amount) except -1 nogil
    cdef int check(self, Py_ssize_t position, Py_ssize_t size) except -1 nogil
    cdef Py_ssize_t u1(self, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t u2(self, Py_ssize_t position) except -1 nogil
    @cython.locals(high=Py_ssize_t)
    cdef Py_ssize_t u4(self, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t s2(self, Py_ssize_t position) except? -2147483647 nogil
    cdef Py_ssize_t s4(self, Py_ssize_t position) except? -2147483647 nogil
    cdef Py_ssize_t byte(self) except -1 nogil
    cdef Py_ssize_t uleb(self) except -1 nogil
    cdef Py_ssize_t sleb(self) except? -2147483647 nogil
    cdef Py_ssize_t item(self, int table, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t string_start(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t string_end(self, Py_ssize_t start) except -1 nogil
    cdef Py_ssize_t string(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t type_start(self, Py_ssize_t index) except -1 nogil
    cdef bint type_starts_with(self, Py_ssize_t index, const char* prefix) except -1 nogil
    cdef bint stands_at(self, Py_ssize_t position, const char* word) except -1 nogil
    cdef Py_ssize_t descriptor(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t class_name(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t proto(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t field(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t method(self, Py_ssize_t index) except -1 nogil
    cdef int join(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
    cdef Py_ssize_t joined_text(self) except -1 nogil
    cdef int _put(self, unsigned char byte) except -1 nogil
    cdef Py_ssize_t _extend(self, Py_ssize_t size) except -1 nogil
    cdef int _join_type(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t _member(self, Py_ssize_t position, Py_ssize_t descriptor) except -1 nogil
    cdef Py_ssize_t _not_void(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t _type_end(self, Py_ssize_t index) except -1 nogil
    cdef bint _is_descriptor(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil
