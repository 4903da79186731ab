"""Datasets, models, fits, losses and metrics that every lesson kind shares."""
