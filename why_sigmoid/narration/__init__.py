"""Converts findings to sentences, timed captions and speech. Never imports Manim."""
