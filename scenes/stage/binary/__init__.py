"""`BinaryChart` and its mobjects: dot plot, decision boundary, residuals and loss plots."""
