"""Colours, typefaces, logos and frame geometry, shared by the film and the pack."""
