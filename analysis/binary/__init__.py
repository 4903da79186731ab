"""Findings and claims for lessons with one feature and two classes."""
