"""Rendering of Manim scenes to video. User-defined scenes subclass the classes in `scene`."""
