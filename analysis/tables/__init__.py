"""Reads numeric features and a class label from a table file, a data frame or arrays.

`readers` parses each file format, `layout` locates the header and data rows of a text file or
sheet, and `extraction` converts the selected columns to arrays.
"""

from analysis.tables.files import read_columns
from analysis.tables.in_memory import read_array_columns, read_frame_columns

__all__ = ["read_array_columns", "read_columns", "read_frame_columns"]
