"""The editor's render process, and the client through which the server calls it."""
