"""Reads and writes the files of problems and of solutions."""
