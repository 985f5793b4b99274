"""Algorithms for maximum flow, minimum cost, assignment and cuts, one to a file."""
