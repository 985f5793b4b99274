"""The compiled algorithms, one to a file. They take buffers and return buffers.

Each ``.py`` file has its C types in the ``.pxd`` beside it. Blocks under ``if not cython.compiled``
are only for the type checker. Kernels do not check their arguments, so callers must pass validated
buffers that no user can reach.
"""
