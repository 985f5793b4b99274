"""Maximum-flow algorithms, one a file."""
