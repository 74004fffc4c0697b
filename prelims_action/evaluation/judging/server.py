"""Serve the judging page to one browser on this machine."""

import json
import re
import secrets
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any

from prelims_action.errors import PrelimsError, first_line
from prelims_action.evaluation.judging.questionnaire import Answer, AnsweredElsewhereError, Questionnaire

_LOOPBACK = "127.0.0.1"
_MOST_BYTES = 4096
_FILES = {
    "": ("index.html", "text/html"),
    "judge.js": ("judge.js", "text/javascript"),
    "judge.css": ("judge.css", "text/css"),
}
_NEW_ADDRESS = "This address is no longer valid. Open the one that prelims-action judge printed last."
_HEADERS = {
    # The report has its style sheet inside it.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class JudgingServer(ThreadingHTTPServer):
    """Its address holds a secret, because other users and programs can reach loopback too.

    `report` scores the answers so far, and returns an HTML page.
    """

    def __init__(self, questionnaire: Questionnaire, port: int, report: Callable[[], str]) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            cause = f"port {port} cannot be used ({first_line(error)})"
            raise PrelimsError(cause, "Leave --port out, and a free one is taken.") from error
        self.questionnaire, self.report, self.secret = questionnaire, report, secrets.token_urlsafe(16)
        self.url = f"http://{_LOOPBACK}:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: JudgingServer
    timeout = 30

    def do_GET(self) -> None:
        route = self._route()
        if route in _FILES:
            name, kind = _FILES[route]
            self._send(HTTPStatus.OK, files(__package__).joinpath("page", name).read_bytes(), kind)
        elif route == "progress":
            self._json(HTTPStatus.OK, vars(self.server.questionnaire.progress()))
        elif route == "report":
            self._report()
        elif (place := self._place(route)) is not None:
            self._json(HTTPStatus.OK, self.server.questionnaire.view(place))

    def do_POST(self) -> None:
        if (place := self._place(self._route())) is None:
            return
        try:
            self.server.questionnaire.save(place, *self._answers())
        except AnsweredElsewhereError:
            self._json(HTTPStatus.CONFLICT, self.server.questionnaire.view(place))
        except ValueError, RecursionError:
            self._json(HTTPStatus.BAD_REQUEST, {"error": "This is not an answer to that task."})
        except OSError as error:
            self._json(
                HTTPStatus.INSUFFICIENT_STORAGE, {"error": f"The file cannot be written: {first_line(error)}"}
            )
        else:
            self._json(HTTPStatus.OK, self.server.questionnaire.view(place))

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing: a line for each click would push the address off the screen."""

    def _report(self) -> None:
        try:
            self._send(HTTPStatus.OK, self.server.report().encode(errors="replace"), "text/html")
        except PrelimsError as error:
            self._json(HTTPStatus.CONFLICT, {"error": str(error)})

    def _route(self) -> str | None:
        """The path below the secret, or None for a request that is not our own page's."""
        host = self.headers.get("Host", "")
        _, secret, route = [*self.path.split("/", 2), "", ""][:3]
        ours = (
            host.partition(":")[0] in (_LOOPBACK, "localhost")  # any other name means DNS rebinding
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
            and secrets.compare_digest(secret.encode(), self.server.secret.encode())
        )
        return route if ours else None

    def _place(self, route: str | None) -> int | None:
        """The task that the route names. Without one, the request is refused here."""
        match = re.fullmatch(r"task/([0-9]{1,7})", route or "")
        if match and int(match[1]) < len(self.server.questionnaire.progress().done):
            return int(match[1])
        status = HTTPStatus.FORBIDDEN if route is None else HTTPStatus.NOT_FOUND
        self._json(status, {"error": _NEW_ADDRESS})
        return None

    def _answers(self) -> tuple[Answer, Answer]:
        length = int(self.headers.get("Content-Length", ""))
        match json.loads(self.rfile.read(length)) if 0 < length <= _MOST_BYTES else None:
            case {"old": old, "new": new}:
                return _answer(old), _answer(new)
        raise ValueError("not an answer")

    def _json(self, status: HTTPStatus, data: object) -> None:
        self._send(status, json.dumps(data).encode(), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (own | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _answer(data: Any) -> Answer:
    match data:
        case {"related": list(related), "done": bool(done)} if all(type(n) is int for n in related):
            return Answer(sorted(set(related)), done)
    raise ValueError("not an answer")
