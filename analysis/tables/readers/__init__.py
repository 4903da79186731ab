"""Format detection, and one reader for each file format."""
