"""The result of one check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "warning", "failed", "not checked"]


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    says: str
    figures: Mapping[str, Any] = field(default_factory=dict)
