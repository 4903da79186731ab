"""Sections of the longer chapters: four of Sigmoid, and the quiz of Recap."""
