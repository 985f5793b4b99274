"""Checkers in plain exact arithmetic. They import no solver and no kernel."""
