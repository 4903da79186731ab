"""The engine digest covers every project module that rendering imports, and excludes the user
interface modules.
"""

import grimp

from tests.support.commands import REPOSITORY_ROOT
from why_sigmoid.video.pipeline.cache_keys import list_engine_files


def list_engine_modules():
    paths = (file.relative_to(REPOSITORY_ROOT).with_suffix("") for file in list_engine_files())
    return {".".join(path.parts).removesuffix(".__init__") for path in paths}


def test_engine_files_include_every_module_that_rendering_imports():
    graph = grimp.build_graph("analysis", "scenes", "why_sigmoid", cache_dir=None)
    imported_modules = {
        module
        for package in ("scenes", "why_sigmoid.video")
        for module in graph.find_upstream_modules(package, as_package=True)
        if not module.startswith("scenes")
    }
    video_modules = graph.find_descendants("why_sigmoid.video")
    assert "why_sigmoid.style.frame" in imported_modules
    assert imported_modules | video_modules <= list_engine_modules()


def test_engine_files_exclude_interfaces_and_exports():
    packages = tuple(f"why_sigmoid.{name}" for name in ("cli", "editor", "exports", "scaffolding"))
    assert not [module for module in list_engine_modules() if module.startswith(packages)]
