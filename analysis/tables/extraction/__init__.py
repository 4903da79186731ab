"""Selects the feature and label columns of a table, and converts them to arrays."""
