"""The lesson file under edit: its text, the permitted changes, saving and undo."""
