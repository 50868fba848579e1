cimport cython

include "spans.pxi"

@cython.locals(at=cython.longlong, index=Py_ssize_t, row=Py_ssize_t)
cpdef measure_texts(const int[::1] offsets, const int[::1] parts, long long[::1] ends)

@cython.locals(at=Py_ssize_t, size=Py_ssize_t, start=Py_ssize_t)
cpdef join_texts(
    const unsigned char[::1] data, const int[::1] offsets, const int[::1] parts, unsigned char[::1] target
)

@cython.locals(at=Py_ssize_t, size=Py_ssize_t, start=Py_ssize_t)
cpdef Py_ssize_t join_members(
    const unsigned char[::1] data,
    const int[::1] offsets,
    const int[::1] parts,
    unsigned char[::1] target,
    int[::1] ends,
) except -1
