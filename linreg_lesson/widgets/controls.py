"""Sliders, dropdowns, checkboxes and buttons, each bound to an attribute of its explorable."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import ipywidgets
import numpy as np

from ..notation import number

MAX_SLIDER_STOPS = 2000  # far more than a slider has pixels


class Binding(NamedTuple):
    attribute: str
    control: ipywidgets.Widget
    initial_value: object
    get_display_value: Callable[[], object]


class Controls:
    """Two-way bindings: a control sets its attribute and redraws, and reflects changes to it."""

    @abstractmethod
    def _apply_change(self, action: Callable[[], object]) -> None:
        """Run the action and redraw."""

    def slider(
        self, attribute: str, label: str, low: float, high: float, step: float = 1
    ) -> ipywidgets.Widget:
        """Return a slider from `low` to `high`. Its values are ints if `step` is an int."""
        # A FloatSlider rounds the value that it receives and echoes it back, overwriting later
        # moves of a drag. A SelectionSlider receives an integer index, and does not echo.
        decimals = max(len(np.format_float_positional(v).partition(".")[2]) for v in (low, step))
        count = int((high - low) / step + 1e-9)
        indices = [*range(0, count, 1 + count // MAX_SLIDER_STOPS), count]
        stops = [round(low + k * step, decimals or None) for k in indices]
        options = [(number(stop, decimals), stop) for stop in stops]
        return self._bind_control(
            ipywidgets.SelectionSlider, attribute, label, stops, options=options
        )

    def steps(self, attribute: str, label: str, values: Sequence[object]) -> ipywidgets.Widget:
        """A slider over unevenly spaced values."""
        return self._bind_control(
            ipywidgets.SelectionSlider, attribute, label, values, options=values
        )

    def choice(
        self, attribute: str, label: str, options: Sequence[object] | Mapping[str, object]
    ) -> ipywidgets.Widget:
        """Return a dropdown of `options`: a sequence of values, or {label: value}."""
        items = list(options.items()) if isinstance(options, Mapping) else options
        return self._bind_control(ipywidgets.Dropdown, attribute, label, options=items)

    def toggle(self, attribute: str, label: str) -> ipywidgets.Widget:
        return self._bind_control(ipywidgets.Checkbox, attribute, label, indent=False)

    def button(self, label: str, action: Callable[[], object]) -> ipywidgets.Widget:
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self._apply_change(action))
        return button

    def reset_button(self, *attributes: str) -> ipywidgets.Widget:
        """Return a button that restores every control, and `attributes`, to its initial value."""
        initial_values = {name: deepcopy(getattr(self, name)) for name in attributes}

        def restore_initial_values() -> None:
            self.reset_controls()
            vars(self).update(deepcopy(initial_values))

        return self.button("Reset", restore_initial_values)

    def reset_controls(self) -> None:
        """Restore every bound attribute to its initial value."""
        for binding in self._bindings:
            if getattr(self, binding.attribute) != binding.initial_value:
                setattr(self, binding.attribute, binding.initial_value)

    @cached_property
    def _bindings(self) -> list[Binding]:
        return []

    def _bind_control(
        self,
        widget_class: Callable[..., ipywidgets.Widget],
        attribute: str,
        label: str,
        stops: Sequence[Any] = (),
        **widget_options: object,
    ) -> ipywidgets.Widget:
        def get_display_value() -> object:
            """Return the attribute's value, or the nearest of `stops` if it is not among them."""
            value = getattr(self, attribute)
            if not len(stops) or value in stops:
                return value
            return stops[int(abs(np.subtract(stops, value)).argmin())]

        control = widget_class(value=get_display_value(), description=label, **widget_options)
        self._bindings.append(
            Binding(attribute, control, getattr(self, attribute), get_display_value)
        )

        def on_value_change(_: object) -> None:
            if control.value != get_display_value():
                self._apply_change(lambda: setattr(self, attribute, control.value))

        control.observe(on_value_change, "value")
        return control

    def _update_controls(self) -> None:
        for binding in self._bindings:
            binding.control.value = binding.get_display_value()
