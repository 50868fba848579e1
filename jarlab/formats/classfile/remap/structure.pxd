cimport cython

from jarlab.formats.classfile.remap.constants cimport ConstantWalk

cdef frozenset _WITHOUT_TEXTS
cdef dict _IN_CODE, _IN_COMPONENT, _READERS

cdef class ClassWalk(ConstantWalk):
    cdef readonly str name
    cdef readonly dict local_names
    cdef readonly object deserializer

    @cython.locals(at=Py_ssize_t)
    cpdef run(self)
    cdef Py_ssize_t _declaration(self, Py_ssize_t at, table, Py_ssize_t limit, dict readers) except -1
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cdef Py_ssize_t _attributes(self, Py_ssize_t at, Py_ssize_t limit, dict readers) except -1
    @cython.locals(row=Py_ssize_t)
    cdef _local_rows(self, Py_ssize_t start, Py_ssize_t end, table)
