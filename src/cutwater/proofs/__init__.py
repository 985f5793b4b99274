"""Checkers in plain exact arithmetic. They share no code with the solvers."""
