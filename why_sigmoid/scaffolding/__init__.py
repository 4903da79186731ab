"""Generation of the editable files that `init` and `language` write."""
