"""Short opacity fades that run alongside a longer animation."""

from typing import Any

from manim import Animation, Mobject, Scene, VMobject, smoothstep

from analysis.types import Floats
from scenes.stage.core.easing import inverse_lerp
from scenes.stage.core.shapes import Shape

FADE_IN_SECONDS, FADE_OUT_SECONDS = 0.4, 0.27
FINAL_OPACITY_STEP = 0.2
"""A fade ends with one step of this size. Smaller steps leave residual artefacts in the encoded
video.
"""


def fade_in(*mobjects: Mobject, start_fraction: float = 0.0) -> list[Animation]:
    """Return a short fade-in for each of `mobjects`, delayed by the fraction `start_fraction` of
    the run time.
    """
    return [OpacityFade(mobject, start_fraction, introducer=True) for mobject in mobjects]


def fade_out(*mobjects: Mobject) -> list[Animation]:
    """Return a short fade-out for each of `mobjects`, at the start of the play."""
    return [OpacityFade(mobject, 0, remover=True) for mobject in mobjects]


def fade_to(opacity: float, *mobjects: Mobject) -> list[Animation]:
    """Return a short transition to `opacity` for each of `mobjects`, at the start of the play."""

    def shorten_fade(fade: Animation) -> Animation:
        return fade.set_rate_func(
            lambda alpha: inverse_lerp(alpha, 0, min(1, FADE_IN_SECONDS / fade.run_time))
        )

    return [shorten_fade(mobject.animate.set_opacity(opacity).build()) for mobject in mobjects]


class OpacityFade(Animation):
    """A fade that changes only opacity. Manim's fades keep two copies of the mobject and redraw
    both on every frame.
    """

    def __init__(self, mobject: Mobject, start_fraction: float, **kwargs: Any) -> None:
        super().__init__(
            mobject, rate_func=self._ease_opacity, suspend_mobject_updating=False, **kwargs
        )
        self._start_fraction, self._opacity_factor = start_fraction, 1.0

    def create_starting_mobject(self) -> Mobject:
        self._initial_opacities = [rgbas[:, 3].copy() for rgbas in self._get_rgba_arrays()]
        return Mobject()

    def interpolate(self, alpha: float) -> None:
        self._scale_opacity(abs(self.remover - self.rate_func(alpha)))

    def clean_up_from_scene(self, scene: Scene) -> None:
        super().clean_up_from_scene(scene)
        self._scale_opacity(1)

    def _ease_opacity(self, alpha: float) -> float:
        duration = FADE_OUT_SECONDS if self.remover else FADE_IN_SECONDS
        progress = smoothstep(
            inverse_lerp(
                alpha, self._start_fraction, min(1, self._start_fraction + duration / self.run_time)
            )
        )
        return progress if progress < 1 - FINAL_OPACITY_STEP else 1.0

    def _scale_opacity(self, opacity_factor: float) -> None:
        if opacity_factor == self._opacity_factor:
            return
        self._opacity_factor = opacity_factor
        for rgbas, opacities in zip(self._get_rgba_arrays(), self._initial_opacities, strict=True):
            rgbas[:, 3] = opacity_factor * opacities

    def _get_rgba_arrays(self) -> list[Floats]:
        family: Any = self.mobject.get_family()
        members = (
            member.clear_occlusion() if isinstance(member, Shape) else member for member in family
        )
        shapes = (member for member in members if isinstance(member, VMobject))
        return [rgbas for shape in shapes for rgbas in (shape.fill_rgbas, shape.stroke_rgbas)]
