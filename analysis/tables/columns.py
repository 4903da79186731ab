"""`Columns`: the validated feature and label arrays that are extracted from a table."""

from dataclasses import dataclass, field

from analysis.schema.selection import Selection
from analysis.types import Booleans, Floats, Integers


@dataclass(frozen=True, eq=False)
class Columns:
    """The features and label of every complete row, in table order. Arrays have shape (rows,)."""

    x: Floats
    y: Booleans
    """Mask of the rows in class 1, or in the last class if there are three."""
    x_name: str
    y_name: str
    positive: str
    """The label of class 1, with the table's spelling."""
    negative: str
    unit: str = "{}"
    """Format string for the feature's unit, such as `${}`, `{}%` or `{} km`."""
    dropped: dict[str, int] = field(default_factory=dict)
    """The number of dropped rows by reason. A reason is a phrase such as `with no label`."""
    notes: tuple[str, ...] = ()
    """Messages for the user about inferred settings, such as the encoding."""
    measure: Floats | None = None
    """The numeric values of column `y`, if `selection.cutoff` converted them to labels."""
    second_x: Floats | None = None
    second_name: str = ""
    second_unit: str = "{}"
    classes: tuple[str, ...] = ()
    """The labels of three classes, with the table's spelling, in `selection.classes` order."""
    codes: Integers | None = None
    """Each row's index in `classes`."""
    selection: Selection = field(default_factory=Selection)
    """The selection with every inferred option resolved, which reproduces these rows."""
