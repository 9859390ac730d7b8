cimport cython
from libc.stdint cimport int32_t

from wordfreq.engine cimport native
from wordfreq.engine.places cimport Places

@cython.final
cdef class Neighbours:
    cdef Places text
    cdef bytearray memory
    cdef int32_t* pairs
    cdef Py_ssize_t size, top_count
    cdef readonly Py_ssize_t total, pauses

    @cython.locals(found=Py_ssize_t)
    cpdef Py_ssize_t count(self, object chars) except -1
    cpdef list frequent(self, Py_ssize_t least)
    cpdef double weigh(self, object table) except? -1

@cython.locals(side=Neighbours, damping=double, weight=double, code=int32_t)
cpdef dict shares(Places text, object sides)
