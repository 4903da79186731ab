"""Base classes for mobjects whose copies share their trackers."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from manim import VGroup, VMobject


class LinkedMobject(VMobject):
    """A mobject whose copies, such as those of an animation, have their own points but share its
    trackers.
    """

    if TYPE_CHECKING:
        # Hide `Mobject.__getattr__`, with which mypy would accept any attribute name.
        __getattr__: None  # type: ignore[assignment, misc]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Members of the copied family are never shared: a wall may refer to a curve among them.
        family_ids = memo.setdefault(id(LinkedMobject), set())
        if id(self) not in family_ids:
            family_ids.update(map(id, self.get_family()))
        for value in vars(self).values():
            if id(value) not in family_ids and not isinstance(value, list | np.ndarray):
                memo.setdefault(id(value), value)
        return super().__deepcopy__(memo)


class LinkedGroup(LinkedMobject, VGroup):
    def set_opacity(self, opacity: float, family: bool = True) -> Self:
        """Delegate to each linked member, so that stroked paths stay unfilled."""
        for member in self.submobjects:
            if isinstance(member, LinkedMobject):
                member.set_opacity(opacity)
        return self
