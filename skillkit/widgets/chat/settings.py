"""The chat's choice of model, mode and instructions."""

from typing import Any

import ipywidgets as widgets

from skillkit.ask.model import Model
from skillkit.ask.modes import MODES
from skillkit.providers import PROVIDERS
from skillkit.views.language import tr


class Settings(widgets.VBox):  # type: ignore[misc]
    """`first` heads the list of models, before the built-in one and the providers."""

    def __init__(self, first: Model, instructions: str) -> None:
        self.first = first
        wide = {"flex": "1 1 160px", "width": "auto"}
        names = list(dict.fromkeys([first.label, "local", *PROVIDERS]))
        self.provider = widgets.Dropdown(
            options=names, description=tr("Model"), layout={"width": "auto", "min_width": "220px"}
        )
        beside = {"margin": "2px 2px 2px 16px"}
        self.name = widgets.Text(
            description=tr("Model name"), layout=wide | beside | {"display": "none"}
        )
        self.mode = widgets.Dropdown(
            options=list(MODES), description=tr("Mode"), layout={"width": "180px"} | beside
        )
        self.instructions = widgets.Text(
            instructions,
            description=tr("Instructions"),
            placeholder=tr("Optional, such as: Answer in one sentence."),
            layout=wide,
        )
        self.provider.style.description_width = self.instructions.style.description_width = "80px"
        self.provider.observe(self._offer_name, "value")
        rows = [self.provider, self.name, self.mode], [self.instructions]
        super().__init__([widgets.HBox(row) for row in rows])

    def model(self) -> Model:
        """Made anew each time, so that a key just added to .env counts."""
        if self.provider.index == 0:
            return self.first
        return Model(f"{self.provider.value}:{self.name.value.strip()}".removesuffix(":"))

    def _offer_name(self, change: Any) -> None:
        preset = PROVIDERS.get(change.new) if change.new != self.first.label else None
        self.name.value, self.name.placeholder = "", preset.model if preset else ""
        self.name.layout.display = None if preset else "none"
