"""The hot loops: plain Python that Cython compiles with the C types in the .pxd files."""
