"""Orchestration of a render: scene loading, caching, worker processes and output files."""
