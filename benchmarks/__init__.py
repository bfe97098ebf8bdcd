"""Our algorithms, timed side by side with the libraries. Run them with `make bench`."""
