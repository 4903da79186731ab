"""Transactional writes to an output directory that may hold earlier output and user files."""
