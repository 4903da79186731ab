"""Language files, message formatting, number formatting, bidirectional text and line breaking."""
