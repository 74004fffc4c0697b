"""A model to measure, with the settings of its recipe."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prelims_action.embedding.choice import RecipeRequest
from prelims_action.embedding.recipe import with_full_path
from prelims_action.pipeline.recipes import request_of
from prelims_action.settings.assignments import parse_assignments
from prelims_action.settings.schema import RECIPE_SETTINGS, Settings, specs


@dataclass(frozen=True)
class ModelVariant:
    name: str
    request: RecipeRequest
    settings: dict[str, Any]  # what selects it in prelims.toml

    @classmethod
    def parse(cls, spelled: str, max_chars: int | None = None) -> ModelVariant:
        """Such as `intfloat/e5-small-v2,prefix="query: "`, with or without the quotes."""
        model, _, rest = spelled.partition(",")
        given = parse_assignments(rest.lstrip(), {name: specs(Settings)[name] for name in RECIPE_SETTINGS})
        values: dict[str, Any] = {"model": model or ".", "max_chars": max_chars} | given
        settings = {name: value for name, value in values.items() if value is not None}
        return cls(spelled, request_of(Settings(**values)), with_full_path(settings, Path()))
