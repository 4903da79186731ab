"""Shapes, text, annotations, easing and chart parts that every kind of lesson shares."""
