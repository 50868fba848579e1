cimport cython

cdef extern from "<string.h>" nogil:
    Py_ssize_t strlen "(Py_ssize_t)strlen"(const char*)

from jarlab.formats.scan.records cimport Records
from jarlab.formats.scan.rows cimport Rows

cdef int CLASS_TAG, FIELD_REF, INTERFACE_METHOD_REF, METHOD_REF, NAME_AND_TYPE, STRING_TAG, UTF8

@cython.final
cdef class Constants:
    cdef Records records
    cdef Rows checked
    cdef const unsigned char[::1] data, sizes
    cdef long long[::1] positions
    cdef int[::1] interned, marks
    cdef Py_ssize_t count, end

    cdef Py_ssize_t load(self, Py_ssize_t position, Py_ssize_t end) except -1 nogil
    cdef int warm_members(self) except -1 nogil
    cdef int warm_member(self, Py_ssize_t owner, Py_ssize_t pair) except -1 nogil
    cdef inline Py_ssize_t skip(self, Py_ssize_t position, long long size) except -1 nogil
    cdef inline Py_ssize_t u1(self, Py_ssize_t position) except -1 nogil
    cdef inline Py_ssize_t u2(self, Py_ssize_t position) except -1 nogil
    cdef inline Py_ssize_t u4(self, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t s4(self, Py_ssize_t position) except? -2147483647 nogil
    cdef inline Py_ssize_t tag(self, Py_ssize_t index) except -1 nogil
    cdef inline Py_ssize_t body(self, Py_ssize_t index, Py_ssize_t tag) except -1 nogil
    cdef bint spells(self, Py_ssize_t index, const char* word) except -1 nogil
    cdef Py_ssize_t text(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t string(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t class_name(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t descriptor(self, Py_ssize_t index, bint of_method) except -1 nogil
    cdef Py_ssize_t member(self, Py_ssize_t index, bint is_method) except -1 nogil
    cdef Py_ssize_t _skip_method(self, Py_ssize_t position, Py_ssize_t end) except -1 nogil
    cdef Py_ssize_t _skip_type(self, Py_ssize_t position, Py_ssize_t end) except -1 nogil
    cdef Py_ssize_t _cut_off(self) except -1 nogil
    cdef Py_ssize_t _misfit(self, Py_ssize_t index) except -1 nogil
