"""The film: one module per chapter, and `film.py`, which lists them in order."""
