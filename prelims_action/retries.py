"""Try again after a temporary failure."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from prelims_action.errors import PrelimsError

#: Seconds before each further try, unless the server names its own. Together they exceed a minute.
PAUSES: Sequence[float] = (1, 4, 16, 48)
_LONGEST_PAUSE = 120


class PassingError(PrelimsError):
    """`wait` is the seconds that the server asked for, and `status` its HTTP status."""

    def __init__(self, cause: str, *, wait: float | None = None, status: int = 0) -> None:
        super().__init__(cause, "Run again later.")
        self.wait, self.status = wait, status


def retried[Value](action: Callable[[], Value]) -> Value:
    """Call `action` until it raises no PassingError, or the pauses are used up."""
    from tenacity import Retrying, retry_if_exception_type, stop_after_attempt

    tries = len(PAUSES) + 1
    passing = retry_if_exception_type(PassingError)
    retrying = Retrying(retry=passing, stop=stop_after_attempt(tries), wait=_pause, reraise=True)
    try:
        return retrying(action)
    except PassingError as error:
        error.cause += f", in the last of {tries} tries"
        raise


def _pause(state: Any) -> float:
    error: PassingError = state.outcome.exception()
    if error.wait is None:
        return PAUSES[min(state.attempt_number, len(PAUSES)) - 1]
    if error.wait > _LONGEST_PAUSE:
        raise PrelimsError(f"{error.cause}, and asks us to wait {error.wait:,.0f} seconds", error.fix)
    return error.wait


def retry_after(header: str) -> float | None:
    """The header gives seconds or a date."""
    try:
        if header.replace(".", "", 1).isdecimal():
            return float(header)
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
