"""Separates the data rows of a text file or sheet from headers, notes and summaries."""
