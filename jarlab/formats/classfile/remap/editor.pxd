cimport cython

from jarlab.formats.classfile.pool cimport ConstantPool

cdef Py_ssize_t _POOL_START, _LARGEST

cdef class Editor:
    cdef readonly ConstantPool pool
    cdef readonly bytes data
    cdef dict _added
    cdef list _splices
    cdef bytearray _pointed

    cpdef text(self, text)
    cpdef point(self, Py_ssize_t position, Py_ssize_t index)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, done=Py_ssize_t)
    cpdef bytes finish(self)
    cdef _add(self, bytes entry)
    @cython.locals(data=bytes)
    cdef bytes _encoded(self, text)

cdef class TextEditor(Editor):
    cdef readonly list by_tag, changes
    cdef readonly dict texts
    cdef readonly set kept

    cpdef use(self, position, index, text)
    @cython.locals(at=Py_ssize_t)
    cpdef bytes finish(self)
