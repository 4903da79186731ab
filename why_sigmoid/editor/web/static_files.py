"""The fixed list of files that the page loads."""

from pathlib import Path

import fontpkg_fira_sans
from starlette.responses import Response
from starlette.routing import Route

from assets import ASSETS_DIRECTORY

PAGE_DIRECTORY = ASSETS_DIRECTORY / "editor"
FONT_NAMES = "FiraSans-Regular.ttf", "FiraSans-Medium.ttf"
# `mimetypes` reads the Windows registry, where ".js" can be "text/plain".
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ttf": "font/ttf",
}


def create_static_routes() -> list[Route]:
    """Return one route for each file, so that no part of a URL is ever used as a path."""
    paths_by_url = {
        "/": PAGE_DIRECTORY / "index.html",
        **{f"/static/{name}": fontpkg_fira_sans.ROOT / "files" / name for name in FONT_NAMES},
        **{
            f"/static/{path.relative_to(PAGE_DIRECTORY).as_posix()}": path
            for path in PAGE_DIRECTORY.rglob("*")
            if path.suffix in MEDIA_TYPES
        },
    }
    return [_create_route(url, path) for url, path in paths_by_url.items()]


def _create_route(url: str, path: Path) -> Route:
    return Route(url, lambda _: Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix]))
