"""`store.json`: the store's format, and the recipes that the site keeps until told otherwise."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from prelims_action.embedding.recipe import BACKENDS, POOLINGS, Recipe
from prelims_action.errors import PrelimsError

FORMAT = 1


class DamagedManifestError(PrelimsError):
    pass


@dataclass(frozen=True)
class Manifest:
    recipe: Recipe
    exceptions: Mapping[str, Recipe] = field(default_factory=dict)  # by section

    @classmethod
    def of(cls, recipes: Mapping[str, Recipe]) -> "Manifest":
        usual = Counter(recipes[section] for section in sorted(recipes)).most_common(1)[0][0]
        return cls(usual, {section: recipe for section, recipe in recipes.items() if recipe != usual})

    def recipe_for(self, section: str) -> Recipe:
        return self.exceptions.get(section, self.recipe)

    def dump(self) -> bytes:
        sections = {section: asdict(self.exceptions[section]) for section in sorted(self.exceptions)}
        data = {"format": FORMAT, "recipe": asdict(self.recipe), "sections": sections}
        return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def read_manifest(file: Path) -> Manifest:
    try:
        data = json.loads(file.read_bytes())
        if data["format"] > FORMAT:
            cause = f"the store has format {data['format']}, and this release reads up to {FORMAT}"
            raise PrelimsError(cause, "Upgrade prelims-action.", file=str(file))
        return Manifest(_recipe(data["recipe"]), {name: _recipe(r) for name, r in data["sections"].items()})
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DamagedManifestError(
            "it is missing, damaged or in conflict, so we cannot tell which model the store was made with",
            "Restore it from git, or run once with --model; the vectors of that model are kept.",
            file=str(file),
        ) from error


def _recipe(data: dict[str, Any]) -> Recipe:
    recipe = replace(Recipe(**data), companions=tuple(map(str, data["companions"])))
    typed = all(
        isinstance(getattr(recipe, f.name), f.type) for f in fields(Recipe) if isinstance(f.type, type)
    )
    known = recipe.pooling in POOLINGS and recipe.backend in BACKENDS
    if not typed or not known or min(recipe.max_chars, recipe.max_tokens) < 1:
        raise ValueError("not a recipe")
    return recipe
