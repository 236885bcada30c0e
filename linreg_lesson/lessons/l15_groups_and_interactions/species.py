"""Species styles and axis labels shared by the figures and the explorable of lesson 15."""

from linreg_lesson.scene import Role
from linreg_lesson.scene.marks import Shape

SPECIES: dict[str, tuple[Role, Shape]] = {
    "Adelie": ("data", "circle"),
    "Chinstrap": ("residual", "diamond"),
    "Gentoo": ("ink", "cross"),
}
LABELS = {
    "bill_length": "bill length (mm)",
    "bill_depth": "bill depth (mm)",
    "flipper": "flipper length (mm)",
    "mass": "body mass (g)",
}
