"""Compiled algorithms, one a file: buffers in, buffers out.

Each ``.py`` file has its C types in the ``.pxd`` beside it. Blocks under
``if not cython.compiled`` are for the type checker alone. Kernels check nothing: callers
pass only validated buffers that no user can reach.
"""
