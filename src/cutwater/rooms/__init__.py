"""Escape: the lizards problem."""
