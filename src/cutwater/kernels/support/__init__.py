"""Tools for the kernels and their callers: memory, queues, step counts and text scanning."""
