"""Times cutwater beside its peers. Run `make bench`; needs Linux."""
