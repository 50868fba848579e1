cimport cython

from jarlab.formats.classfile.remap.editor cimport TextEditor

cdef class ConstantWalk:
    cdef readonly bytes data
    cdef readonly object names
    cdef readonly TextEditor pool
    cdef readonly dict texts, class_names
    cdef readonly list offsets, bootstraps
    cdef dict _pairs, _pair_names

    cpdef translate(self, Py_ssize_t position, table)
    cpdef rename_member(self, Py_ssize_t position, str owner, table)
    @cython.locals(at=Py_ssize_t)
    cpdef rename_constants(self)
    cdef _name_pair(self, position, index, name)
    cdef tuple _pair(self, index)
    cpdef _first(self, index)
    cdef Py_ssize_t _u2(self, Py_ssize_t at) except -1
