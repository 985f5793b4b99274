"""Placement: the knights problem."""
