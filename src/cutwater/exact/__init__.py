"""Users' numbers: reading them exactly, rounding them for the kernels, and giving them back."""
