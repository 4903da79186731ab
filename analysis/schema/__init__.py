"""The lesson schema, in which every lesson key and its option are declared. Imports no NumPy."""
