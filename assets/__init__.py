"""Data files: the built-in lessons, the script, the languages and the templates."""

from pathlib import Path

ASSETS_DIRECTORY = Path(__file__).parent
