"""Phrases and figures that every kind of report shares."""

import re

from prelims_action.pipeline.changes import Changes
from prelims_action.pipeline.plan import Plan

RUNNERS_GB = (7, 16)

# Control and direction characters act on a terminal; `::` and `##[` act on GitHub's runner.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_RUNNER_COMMAND = re.compile(r"^(\s*:)(?=:)|(##)(?=\[)")


def inert(line: str) -> str:
    """One line that holds a user's text, safe to print."""
    return _RUNNER_COMMAND.sub(lambda match: f"{match[0]} ", _ACTIVE.sub("\ufffd", line))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def what_changed(changes: Changes) -> str:
    """Such as "2 posts added, 1 edited", or "" for nothing."""
    kinds = {
        "added": changes.added,
        "edited": changes.edited,
        "renamed": changes.renamed,
        "removed": changes.deleted,
    }
    found = [(len(files), verb) for verb, files in kinds.items() if files]
    return ", ".join(f"{f'{n:,}' if i else count(n, 'post')} {verb}" for i, (n, verb) in enumerate(found))


def headroom_mb(peak_mb: float, runner_gb: float) -> float:
    return runner_gb * 1024 - peak_mb


def ownership_notes(plan: Plan) -> list[str]:
    notes = []
    if plan.taken_over:
        notes.append(f"Took over {count(plan.taken_over, 'list')} that the store had no record of.")
    if edited := plan.edited_by_hand:
        names = ", ".join(edited[:5]) + ", …" * (len(edited) > 5)
        notes.append(
            f"Kept {count(len(edited), 'list')} edited by hand ({names}). Delete the key to hand one back."
        )
    return notes
