"""What our commit remembers for the next run, in the last lines of its message."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

from prelims_action.publish.repository import Commit

_BASE = "Prelims-Base"


@dataclass(frozen=True)
class Trailers:
    """Each is a set of boxes."""

    rejected: frozenset[str] = frozenset()
    accepted: frozenset[str] = frozenset()  # their blocks are in the base, or in a reviewer's commit
    clicked: frozenset[str] = frozenset()  # in the body that the commit answers

    @classmethod
    def of(cls, commit: Commit | None) -> Trailers:
        if not commit:
            return cls()
        return cls(*(frozenset(commit.trailer(_name(f.name)).split()) for f in fields(cls)))

    def lines(self, base: str) -> Iterator[str]:
        yield f"{_BASE}: {base}"
        for name, ids in vars(self).items():
            if ids:
                yield f"{_name(name)}: {' '.join(sorted(ids))}"


def base_of(commit: Commit) -> str:
    """The commit of the base that one of ours was made for, or "" for a person's."""
    return commit.trailer(_BASE) or (commit.parents[0] if commit.sealed else "")


def is_ours_alone(tip: Commit) -> bool:
    """Whether the branch is one commit of ours on the base, which we may replace."""
    return tip.sealed and tip.parents == (base_of(tip),)


def _name(field: str) -> str:
    return f"Prelims-{field.capitalize()}"
