"""The editor's exports: `runner` starts and monitors the subprocess, which runs `process`."""
