"""Plugs cutwater into other libraries."""
