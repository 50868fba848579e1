"""The loop behind `inflate`. It calls C through pointers, so it has no interpreted twin."""

from libc.stdint cimport uint32_t, uintptr_t
from libc.string cimport memcmp, memcpy

ctypedef void* (*Allocate)() noexcept nogil
ctypedef void (*Free)(void*) noexcept nogil
ctypedef int (*Decompress)(void*, const void*, size_t, void*, size_t, size_t*) noexcept nogil
ctypedef uint32_t (*Checksum)(uint32_t, const void*, size_t) noexcept nogil

cdef enum:  # The columns of the plan: the fields of zipdirectory.Record.
    FLAGS, METHOD, CRC, PACKED, SIZE, OFFSET


def inflate_all(
    uintptr_t allocate,
    uintptr_t free,
    uintptr_t decompress,
    uintptr_t checksum,
    const unsigned char[::1] source,
    const long long[:, ::1] plan,
    unsigned char[::1] target,
    unsigned char[::1] done,
):
    cdef Py_ssize_t row, header, start, packed, size, at, end = 0
    cdef void* state = (<Allocate>allocate)()
    if state == NULL:
        raise MemoryError
    try:
        with nogil:
            for row in range(plan.shape[0]):
                header, packed, size = plan[row, OFFSET], plan[row, PACKED], plan[row, SIZE]
                at = end
                end += size
                if plan[row, FLAGS] & 1 or header + 30 >= source.shape[0] or end >= target.shape[0]:
                    continue
                start = header + 30 + source[header + 26] + source[header + 28]
                start += (source[header + 27] + source[header + 29]) << 8
                if memcmp(&source[header], b"PK\3\4", 4) or start + packed >= source.shape[0]:
                    continue
                if plan[row, METHOD] == 0 and packed == size:
                    memcpy(&target[at], &source[start], size)
                elif plan[row, METHOD] != 8:
                    continue
                elif (<Decompress>decompress)(state, &source[start], packed, &target[at], size, NULL):
                    continue
                done[row] = (<Checksum>checksum)(0, &target[at], size) == plan[row, CRC]
    finally:
        (<Free>free)(state)
