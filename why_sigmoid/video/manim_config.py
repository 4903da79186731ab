"""Context managers that set Manim's global configuration for a render."""

from collections.abc import Iterator
from configparser import ConfigParser
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from manim import config, tempconfig
from manim._config.utils import config_file_paths
from manim.constants import QUALITIES

from why_sigmoid.context import RenderContext
from why_sigmoid.style.frame import Frame, compute_resolution


@contextmanager
def use_default_config(
    quality: str = "h",
    *,
    use_cache: bool = True,
    aspect_ratio: str | None = None,
    pixel_size: tuple[int, int] | None = None,
    frame_rate: float | None = None,
) -> Iterator[None]:
    """Apply Manim's default configuration, for a render that the `manim` command did not start.

    The user's manim.cfg and media directory are ignored. `quality` is one of Manim's quality flags.
    `pixel_size` (width and height in pixels) and `frame_rate` override it.
    """
    default_config = ConfigParser()
    default_config.read(config_file_paths()[0])
    with tempconfig({}), TemporaryDirectory(prefix="why-sigmoid-") as media_directory:
        config.digest_parser(default_config)
        config.quality = next(
            name for name, preset in QUALITIES.items() if preset["flag"] == quality
        )
        config.verbosity, config.media_dir = "ERROR", media_directory
        config.disable_caching = not use_cache
        config.pixel_width, config.pixel_height = pixel_size or compute_resolution(
            config.pixel_height, aspect_ratio
        )
        config.frame_rate = frame_rate or config.frame_rate
        yield


@contextmanager
def restore_config() -> Iterator[None]:
    """Restore the values of Manim's configuration on exit.

    Manim's `tempconfig` also resets the renderer, which scans every class that Manim has defined.
    """
    saved_values = dict(config._d)
    try:
        yield
    finally:
        config._d.update(saved_values)


@contextmanager
def use_lesson_frame(context: RenderContext) -> Iterator[None]:
    """Set Manim's frame size from its pixel size, and its background from `context`'s theme."""
    frame = Frame.from_resolution(config.pixel_width, config.pixel_height)
    with restore_config():
        config.frame_width, config.frame_height = frame.width, frame.height
        config.background_color = context.brand.colours.background
        config.log_to_file = False
        yield
