"""Why linear regression fails at classification: a film, made from your data."""

from why_sigmoid.api import Storyboard, Video, numbers, pack, render, storyboard

__all__ = ["Storyboard", "Video", "numbers", "pack", "render", "storyboard"]
