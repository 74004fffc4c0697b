"""Post to a provider, with its key and with patience."""

import os
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2

from prelims_action.embedding.providers import Provider
from prelims_action.errors import PrelimsError, first_line

#: Seconds before each further try, unless the server names its own. Together they outlast a minute's quota.
PAUSES: tuple[float, ...] = (1, 4, 16, 48)
TIMEOUT: float = 120
_LONGEST_PAUSE = 120
_PASSING = (408, 409, 429)
_LATER = "Run again later."


class ApiClient:
    def __init__(self, provider: Provider) -> None:
        self._provider, self._host = provider, provider.host
        self._key = os.environ.get(provider.key_variable, "").strip()
        if not self._key and provider.base_url == provider.usual_url:  # one's own server may need none
            raise PrelimsError(f"{provider.key_variable} is not set", "Set it to your API key.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise PrelimsError(f"{provider.key_variable} has a character that no key has", "Copy it again.")

    def post(self, body: dict[str, object]) -> bytes:
        pauses = iter(PAUSES)
        while True:
            try:
                response = self._send(body)
            except httpx2.RequestError as error:
                asked, cause = (
                    None,
                    f"did not answer ({type(error).__name__}: {self._quote(first_line(error))})",
                )
            else:
                if response.is_success:
                    return response.content
                self._refuse_lasting(response)
                asked, cause = retry_after(response.headers.get("retry-after", "")), self._answer(response)
            if (pause := next(pauses, None)) is None:
                raise PrelimsError(f"{self._host} {cause}, in the last of {len(PAUSES) + 1} tries", _LATER)
            if asked and asked > _LONGEST_PAUSE:
                raise PrelimsError(f"{self._host} {cause}, and asks us to wait {asked:,.0f} seconds", _LATER)
            time.sleep(pause if asked is None else asked)

    def _send(self, body: dict[str, object]) -> httpx2.Response:
        return httpx2.post(
            self._provider.base_url + self._provider.path,
            json=body,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=TIMEOUT,
            follow_redirects=False,  # the posts go where the user said, and nowhere else
        )

    def _refuse_lasting(self, response: httpx2.Response) -> None:
        status, provider = response.status_code, self._provider
        if status in (401, 403):  # not quoted: such an answer may repeat a part of the key
            raise PrelimsError(
                f"{self._host} refused the key ({status})",
                f"Check {provider.key_variable}, and that its account may use this model.",
            )
        if status < 500 and status not in _PASSING:
            raise PrelimsError(
                f"{self._host} {self._answer(response)}",
                f"Check the model's name, its task and {provider.url_variable}, or lower --max-chars.",
            )

    def _answer(self, response: httpx2.Response) -> str:
        said = self._quote(response.text)
        return f"answered {response.status_code}" + (f" ({said})" if said else "")

    def _quote(self, text: str) -> str:
        return " ".join((text.replace(self._key, "***") if self._key else text).split())[:300]


def retry_after(header: str) -> float | None:
    """The header gives seconds or a date."""
    try:
        if header.replace(".", "", 1).isdecimal():
            return float(header)
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
