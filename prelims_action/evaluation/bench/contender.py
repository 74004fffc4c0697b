"""A model to measure, with the settings of its recipe."""

import re
from dataclasses import dataclass
from typing import Any

from prelims_action.embedding.choice import Wish
from prelims_action.pipeline.recipes import wish_of
from prelims_action.settings.schema import Settings, checked, specs

_SETTINGS = ("revision", "model_file", "pooling", "prefix", "prompt_name", "task", "max_chars", "precision")


@dataclass(frozen=True)
class Contender:
    name: str
    wish: Wish

    @classmethod
    def parse(cls, spelled: str, max_chars: int | None = None) -> "Contender":
        """Such as `intfloat/e5-small-v2,prefix="query: "`, with or without the quotes."""
        model, *parts = re.split(r", ?([\w-]+)=", spelled)
        known = {name: specs(Settings)[name] for name in _SETTINGS}
        given = {
            name: int(value) if re.fullmatch("max.chars", name) and value.isdecimal() else _unquoted(value)
            for name, value in zip(parts[::2], parts[1::2], strict=True)
        }
        values: dict[str, Any] = {"model": model or ".", "max_chars": max_chars} | checked(given, known)
        return cls(spelled, wish_of(Settings(**values)))


def _unquoted(value: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
