"""The fast algorithms: arrays in, arrays out. No files, plots or settings."""
