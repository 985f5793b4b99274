"""Placement and escape on grids.

``moves``, ``attacks``, ``jumps`` and ``room`` import no NumPy, so the command can print a
number sooner than NumPy would load.
"""
