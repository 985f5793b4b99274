"""Solves exact problems with 64-bit kernels.

The modules for placement and escape avoid NumPy, whose import takes longer than most puzzles.
"""
