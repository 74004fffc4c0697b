"""GitHub's API, with retries and with errors that say what to do."""

import time
from contextlib import suppress
from typing import Any

import httpx2

from prelims_action.errors import PrelimsError, first_line
from prelims_action.publish.remote import Remote, not_permitted
from prelims_action.retries import PassingError, retried, retry_after

_TIMEOUT = 30
_SECONDARY_LIMIT_WAIT = 60  # what GitHub asks for where it names no time


class Api:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._client = httpx2.Client(headers=remote.api_headers(), timeout=_TIMEOUT)

    def __call__(self, verb: str, url: str, data: object = None) -> Any:
        return retried(lambda: self._try(verb, url, data))

    def close(self) -> None:
        self._client.close()

    def _try(self, verb: str, url: str, data: object) -> Any:
        try:
            response = self._client.request(verb, url, json=data)
        except httpx2.RequestError as error:
            raise PassingError(f"GitHub's API cannot be reached ({first_line(error)})") from error
        if response.is_success:
            with suppress(ValueError):
                return response.json()
        raise _explained(response)


def _explained(response: httpx2.Response) -> PrelimsError:
    status, said, headers = response.status_code, _reason(response), response.headers
    cause = f"GitHub answered {status} ({said})"
    wait = retry_after(headers.get("retry-after", ""))
    if status == 429 or (status == 403 and "rate limit" in said.lower()):
        if wait is None and headers.get("x-ratelimit-remaining") == "0":
            wait = max(int(headers.get("x-ratelimit-reset", 0)) - time.time(), 0)
        return PassingError(cause, wait=_SECONDARY_LIMIT_WAIT if wait is None else wait)
    if status >= 500:
        return PassingError(cause, wait=wait)
    if status == 401:
        return PrelimsError(f"GitHub does not accept the token ({said})", "Renew it, or leave out `token`.")
    if status in (403, 404):
        return not_permitted(f"use this part of GitHub's API ({said})")
    return PrelimsError(cause, "Fix what it names, and run the job again.")


def _reason(response: httpx2.Response) -> str:
    try:
        data = response.json()
        details = [
            item.get("message", item) if isinstance(item, dict) else item for item in data.get("errors") or ()
        ]
        return ": ".join(map(str, [data["message"], *details]))[:500]
    except ValueError, KeyError, AttributeError:
        return "no reason given"
