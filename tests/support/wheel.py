"""Installs the project's wheel into a new virtual environment."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.commands import REPOSITORY_ROOT


def install_wheel(directory):
    """Build the wheel, install it under `directory`, and return that environment's scripts and
    site-packages directories.
    """

    def run_uv(*arguments):
        subprocess.run([os.environ.get("UV", "uv"), "--quiet", *arguments], check=True)

    environment = directory / "env"
    run_uv("build", "--wheel", "-o", directory, REPOSITORY_ROOT)
    run_uv("venv", "--python", sys.executable, environment)
    run_uv("pip", "install", "--no-deps", "--python", environment, *directory.glob("*.whl"))
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    site_packages = Path(paths["purelib"])
    # Reuse the dependencies. That directory's .pth link to the checkout is not processed.
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    return Path(paths["scripts"]), site_packages
