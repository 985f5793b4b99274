"""One problem, one state, and one place that chooses the kernels.

``problem``, ``state``, ``choice`` and the states for puzzles import no NumPy, so the command can
print a number sooner than NumPy would load.
"""
