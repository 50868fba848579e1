cimport cython

from jarlab.formats.classfile.cursor cimport Cursor

cdef dict _SIZES

@cython.final
cdef class ConstantPool:
    cdef readonly bytes data
    cdef readonly list tags, offsets
    cdef readonly Py_ssize_t end
    cdef dict _texts, _members

    @cython.locals(data=bytes, position=Py_ssize_t, tag=Py_ssize_t)
    cdef _index(self, Cursor cursor)
    @cython.locals(start=Py_ssize_t, stored=bytes)
    cpdef str utf8(self, index)
    cpdef str class_name(self, index)
    @cython.locals(start=Py_ssize_t)
    cpdef tuple name_and_type(self, index)
    @cython.locals(start=Py_ssize_t)
    cpdef member(self, index)
    cdef Py_ssize_t _find(self, Py_ssize_t index, str wanted, tuple tags) except -1
    cdef inline Py_ssize_t _u2(self, Py_ssize_t position) except -1
