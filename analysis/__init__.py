"""Table reading, model fitting and findings. This package never imports Manim."""
