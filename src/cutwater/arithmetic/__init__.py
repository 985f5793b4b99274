"""Exact arithmetic in plain NumPy, for the solvers and the checkers alike."""
