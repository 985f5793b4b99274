"""The public calls on networks and on tables of costs, and their results."""
