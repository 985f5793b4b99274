"""Holds users' numbers exactly, rounds them for the kernels, and converts results back."""
