"""Text and solution files."""
