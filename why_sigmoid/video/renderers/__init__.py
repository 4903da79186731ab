"""Manim renderers that run one chapter, and the rasteriser that they share."""
