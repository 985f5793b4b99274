"""The public calls on networks, and the reading of their arguments."""
