"""The lecture pack: the exports that derive from one rendered film."""
