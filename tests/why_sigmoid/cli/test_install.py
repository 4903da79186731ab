"""The built wheel works without the checkout, in a directory with conflicting module names."""

import subprocess

from tests.support.commands import SHORT_RENDER_ARGUMENTS, cache_fits
from tests.support.video_files import decode_frames
from tests.support.wheel import install_wheel


def test_installed_wheel_renders_outside_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("WHY_SIGMOID_CACHE", str(tmp_path / "cache"))
    scripts_directory, site_packages = install_wheel(tmp_path)

    working_directory = tmp_path / "course"
    (working_directory / "assets").mkdir(parents=True)
    for name in "scenes.py", "analysis.py", "assets/__init__.py":
        (working_directory / name).write_text("raise SystemExit('this is my own module')")
    (working_directory / "manim.cfg").write_text(
        "[CLI]\nformat = gif\nframe_rate = seven\ntransparent = True\n"
    )
    cache_fits("loans")
    subprocess.run(
        [scripts_directory / "why-sigmoid", *SHORT_RENDER_ARGUMENTS, "--cut", "short"],
        cwd=working_directory,
        check=True,
    )

    assert next(decode_frames(working_directory / "output" / "question.mp4")).height == 480
    assert not (working_directory / "media").exists()
    module_path = subprocess.check_output(
        [scripts_directory / "python", "-I", "-c", "import scenes; print(scenes.__file__)"],
        text=True,
    )
    assert module_path.startswith(str(site_packages))
