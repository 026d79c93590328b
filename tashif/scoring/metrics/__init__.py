"""One measure a file. Each takes normalised text and gives counts, not rates."""
