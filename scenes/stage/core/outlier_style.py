"""The style of outliers' marks, on the chart of any lesson kind."""

MAX_ENLARGED_MARKS = 5
"""A larger group of outliers is drawn at the size of the table's rows."""
HOLLOW_FILL_OPACITY, HOLLOW_STROKE_WIDTH = 0.15, 1.8
