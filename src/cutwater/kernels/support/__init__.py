"""Memory, counting, searching and reading: what solvers and their callers need."""
