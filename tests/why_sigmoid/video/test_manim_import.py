"""Imports have no side effects, and the working directory's manim.cfg is never read."""

import subprocess
import sys

import pytest

from tests.support.commands import cache_fits, run_command, write_short_lesson
from tests.support.sweeps import build_sweep_parameters

IMPORT_ALL_MODULES = """
import gc, importlib, pkgutil, sys
import why_sigmoid.video as package

directories = []
sys.addaudithook(lambda event, arguments: event == "os.chdir" and directories.append(arguments))
initial_state = gc.get_threshold(), gc.get_freeze_count()
import why_sigmoid.video.pipeline.film_files, why_sigmoid.video.pipeline.storyboard
assert "manim" not in sys.modules
for module in pkgutil.walk_packages(package.__path__, "why_sigmoid.video."):
    importlib.import_module(module.name)
assert "why_sigmoid.video.scene" in sys.modules and not directories
assert (gc.get_threshold(), gc.get_freeze_count()) == initial_state
"""


def test_imports_change_neither_directory_nor_garbage_collector(tmp_path):
    subprocess.run([sys.executable, "-c", IMPORT_ALL_MODULES], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "arguments",
    build_sweep_parameters([["storyboard"], ["pack", "-ql"]], [["storyboard"]]),
    ids=" ".join,
)
def test_command_ignores_invalid_manim_cfg(arguments, tmp_path, two_cores):
    """The `render` command is covered by cli/test_install.py."""
    (tmp_path / "manim.cfg").write_text("[CLI]\nframe_rate = seven\n")
    cache_fits("loans")
    run_command(*arguments, write_short_lesson("loans", tmp_path), cwd=tmp_path)
    assert any((tmp_path / "output").rglob("*.png"))
