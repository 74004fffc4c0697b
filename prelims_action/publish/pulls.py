"""The pull requests of one branch, through GitHub's API."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from prelims_action.errors import PrelimsError, first_line
from prelims_action.publish.remote import Remote, not_permitted

_RETRIED = [429, *range(500, 600)]  # PyGithub adds the 403s that are rate limits
_SETTING = "Allow GitHub Actions to create and approve pull requests"


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    body: str
    head: str
    open: bool
    merged: bool

    @classmethod
    def of(cls, data: Any) -> "Pull":
        is_open, merged = data["state"] == "open", bool(data.get("merged_at"))
        return cls(data["number"], data["html_url"], data["body"] or "", data["head"]["sha"], is_open, merged)


class Pulls:
    def __init__(self, remote: Remote, base: str, branch: str) -> None:
        from github import Auth, Github, GithubRetry

        self._remote, self._base, self._branch = remote, base, branch
        methods = {"GET", "POST", "PATCH"}
        self._requester = Github(
            auth=Auth.Token(remote.token),
            base_url=remote.api,
            retry=GithubRetry(total=5, backoff_factor=1, status_forcelist=_RETRIED, allowed_methods=methods),
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def latest(self) -> Pull | None:
        """The open one, or else the newest."""
        head = f"{self._remote.name.partition('/')[0]}:{self._branch}"
        listed = self._call(
            "GET", parameters={"state": "all", "head": head, "base": self._base, "per_page": 100}
        )
        ours = [Pull.of(data) for data in listed if data["head"]["ref"] == self._branch]
        return max(ours, key=lambda pull: (pull.open, pull.number), default=None)

    def create(self, title: str, body: str) -> Pull:
        wanted = {"title": title, "body": body, "head": self._branch, "base": self._base}
        try:
            return Pull.of(self._call("POST", input=wanted))
        except PrelimsError:
            # Another run may have opened it, or our own request whose answer was lost.
            if (pull := self.latest()) and pull.open:
                return self.edit(pull, body=body)
            raise

    def edit(self, pull: Pull, **changes: str) -> Pull:
        return Pull.of(self._call("PATCH", f"/{pull.number}", input=changes))

    def _call(self, verb: str, path: str = "", **details: Any) -> Any:
        from github import GithubException

        url = f"/repos/{self._remote.name}/pulls{path}"
        try:
            return self._requester.requestJsonAndCheck(verb, url, **details)[1]
        except GithubException as error:
            raise self._explained(error.status, error.data) from error
        except OSError as error:  # which the errors of `requests` are
            cause = f"GitHub's API cannot be reached ({first_line(error)})"
            raise PrelimsError(cause, "Run the job again later.") from error

    def _explained(self, status: int, data: Any) -> PrelimsError:
        data = data if isinstance(data, dict) else {}
        details = [
            item.get("message", item) if isinstance(item, dict) else item for item in data.get("errors") or ()
        ]
        said = ": ".join(map(str, [data.get("message", "no reason given"), *details]))[:500]
        if "not permitted to create or approve pull requests" in said:
            compare = f"{self._remote.url}/compare/{quote(self._base)}...{quote(self._branch)}?expand=1"
            return PrelimsError(
                "GitHub Actions is not permitted to create pull requests in this repository",
                f'Turn on "{_SETTING}" in Settings > Actions > General. '
                f"The branch is pushed, so you can open this one yourself:\n{compare}",
            )
        if status == 401:
            return PrelimsError(
                f"GitHub does not accept the token ({said})", "Renew it, or leave out `token`."
            )
        if status in (403, 404):
            return not_permitted(f"work with pull requests ({said})")
        return PrelimsError(
            f"GitHub answered {status} ({said})", "Mend what it names, and run the job again."
        )
