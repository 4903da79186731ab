"""The cache, atomic file writes and the output directory."""
