"""Axis limits, ticks and dot plots, shared by the film, the page and the handout."""
