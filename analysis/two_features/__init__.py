"""Findings and claims for lessons with two features and two classes."""
