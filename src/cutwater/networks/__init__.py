"""Networks, exact numbers, and the problems solved on them."""
