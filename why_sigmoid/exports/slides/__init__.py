"""Writers of `slides.pptx` and `slides.pdf`, each with one slide per beat."""
