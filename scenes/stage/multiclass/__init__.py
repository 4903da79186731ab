"""`MulticlassChart`, its per-class curves, and the decision regions of their argmax."""
