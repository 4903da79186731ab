"""Loading of lessons from built-in names, lesson files, tables and in-memory data."""
