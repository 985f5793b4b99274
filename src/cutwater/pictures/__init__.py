"""Drawings of solutions, made from plain arrays."""
