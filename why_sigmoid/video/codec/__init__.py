"""Colour conversion, H.264 encoding, MP4 muxing and GIF encoding. Independent of Manim."""
