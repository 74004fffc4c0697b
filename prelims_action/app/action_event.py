"""What the runner says about this run."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from prelims_action.errors import PrelimsError
from prelims_action.publish.remote import Remote


@dataclass(frozen=True)
class Event:
    branch: str  # "" for a tag
    before: str  # "" unless this is a push to a branch that existed
    from_fork: bool


def read_event() -> Event:
    file = os.environ.get("GITHUB_EVENT_PATH")
    payload = json.loads(Path(file).read_bytes()) if file else {}
    if pull := payload.get("pull_request"):
        source = (pull["head"].get("repo") or {}).get("full_name")
        return Event(pull["head"]["ref"], "", source != os.environ.get("GITHUB_REPOSITORY"))
    ref, before = os.environ.get("GITHUB_REF", ""), payload.get("before") or ""
    return Event(
        ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else "",
        before if re.fullmatch("[0-9a-f]{40,64}", before) and before.strip("0") else "",
        from_fork=False,
    )


def read_remote(token: str) -> Remote:
    """There is no default address: a token goes only where the runner says."""
    names = ("GITHUB_SERVER_URL", "GITHUB_API_URL", "GITHUB_REPOSITORY")
    if missing := [name for name in names if not os.environ.get(name)]:
        fix = "Outside GitHub Actions, give a command such as `run`, or use `mode: write`."
        raise PrelimsError(f"{missing[0]} is not set", fix)
    if not re.fullmatch(r"[!-~]+", token):
        raise PrelimsError("the input `token` is empty or is not a token", "Give it `${{ github.token }}`.")
    server, api, name = (os.environ[name].rstrip("/") for name in names)
    return Remote(server, api, name, token)
