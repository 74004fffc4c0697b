"""A repository of our own that borrows the workspace's objects.

Whatever we fetch, check out or commit stays here, so the workspace's files, index, refs, depth
and hooks play no part and are left as they were.
"""

import io
import os
import re
import shutil
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from prelims_action.errors import PrelimsError
from prelims_action.files import digest
from prelims_action.git import Git, GitError
from prelims_action.publish.remote import Remote, not_permitted

_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (
        ("NAME", "github-actions[bot]"),
        ("EMAIL", "41898282+github-actions[bot]@users.noreply.github.com"),
    )
}
_SEAL = "Prelims-Seal"
_PASSING = re.compile(r"error: (429|5\d\d)|HTTP (429|5\d\d)|timed out|Connection reset|early EOF")
_FORBIDDEN = re.compile(r"error: 40[13]|could not read Username|Authentication failed")
_WAITS = (1, 4, 15)
# Most of a blog's bytes, and never a page, a setting or a model.
_MEDIA = ("avif", "gif", "jpeg", "jpg", "mov", "mp3", "mp4", "pdf", "png", "webm", "webp", "zip")


class MovedError(Exception):
    """A branch is no longer where this attempt found it."""


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    ours: bool  # made by us, and neither amended nor rebased since


class Repository:
    def __init__(self, folder: Path, workspace: Path, remote: Remote) -> None:
        self.folder, self.workspace, self.remote = folder, workspace, remote
        environment = remote.git_environment() | _IDENTITY
        self._git, theirs = Git(folder, environment), Git(workspace, environment)
        self.checked_out = theirs.text("rev-parse", "HEAD")
        self._git.run("init", "--template=")
        self._git.run("remote", "add", "origin", remote.url)
        self._borrow(theirs)
        # Files are read and committed as they are stored, with no filter or line-end conversion.
        self._write("info/attributes", "* -text -filter -ident -working-tree-encoding")
        self._write("info/sparse-checkout", "*", *(f"!*.{e}" for end in _MEDIA for e in (end, end.upper())))

    def _borrow(self, theirs: Git) -> None:
        source = self.workspace / theirs.text("rev-parse", "--git-common-dir")
        self._write("objects/info/alternates", str(source / "objects"))
        if (source / "shallow").exists():
            shutil.copyfile(source / "shallow", self.folder / ".git" / "shallow")
        partial = theirs.text("config", "--default=false", "remote.origin.promisor")
        self._git.run("config", "remote.origin.promisor", partial)
        self._git.run("update-ref", "refs/heads/workspace", self.checked_out)

    def _write(self, name: str, *lines: str) -> None:
        file = self.folder / ".git" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(os.fsencode("\n".join(lines) + "\n"))

    def tips(self, *branches: str) -> list[str]:
        """Where the branches are on GitHub now; "" for one that does not exist."""
        refs = [f"refs/heads/{branch}" for branch in branches]
        found = {
            ref: id for id, ref in map(str.split, self._online("ls-remote", "origin", *refs).splitlines())
        }
        return [found.get(ref, "") for ref in refs]

    def fetch(self, commit: str, depth: int = 1) -> None:
        if depth > 1 or not self._git.commit(commit):
            self._online(
                "fetch", "--no-tags", "--no-recurse-submodules", f"--depth={depth}", "origin", commit
            )

    def push(self, branch: str, commit: str, *, expected: str) -> None:
        """Move the branch only if it is still at `expected`. An empty `commit` deletes it."""
        ref = f"refs/heads/{branch}"
        try:
            self._online(
                "push", "--no-signed", f"--force-with-lease={ref}:{expected}", "origin", f"{commit}:{ref}"
            )
        except GitError as error:
            if self.tips(branch) != [expected]:
                raise MovedError from error
            if "[remote rejected]" in error.cause:
                error.fix = (
                    f"Let the token push to {branch} in the repository's rules, or choose another `mode`."
                )
            raise

    def _online(self, *arguments: str) -> str:
        waits = iter(_WAITS)
        while True:
            try:
                return self._git.text(*arguments)
            except GitError as error:
                if _FORBIDDEN.search(error.cause):
                    verb = "push to" if arguments[0] == "push" else "read"
                    raise not_permitted(f"{verb} {self.remote.name}") from error
                if not _PASSING.search(error.cause) or (wait := next(waits, None)) is None:
                    raise
            time.sleep(wait)

    def check_out(self, commit: str) -> None:
        for path in self.folder.iterdir():
            if path.is_symlink() or path.is_file():
                path.unlink()
            elif path.name != ".git":
                shutil.rmtree(path)
        (self.folder / ".git" / "index").unlink(missing_ok=True)
        self._git.run("-c", "core.sparseCheckout=true", "read-tree", "--reset", "-u", commit)

    def files(self, commit: str, kind: str = "blob") -> dict[str, str]:
        """From each path to its object. Submodules are of the kind "commit"."""
        entries = (entry.split("\t", 1) for entry in self._git.words("ls-tree", "-r", "-z", commit))
        return {path: about.split()[2] for about, path in entries if about.split()[1] == kind}

    def read(self, files: Mapping[str, str]) -> dict[str, bytes]:
        """From names and their objects to names and their contents."""
        request = "".join(f"{blob}\n" for blob in files.values()).encode()
        reply = io.BytesIO(self._git.run("cat-file", "--batch", stdin=request))
        return {name: reply.read(int(reply.readline().split()[2]) + 1)[:-1] for name in files}

    def commit(self, parent: str, paths: Iterable[str], message: str) -> str:
        """The commit that is checked out, with these paths as they are now."""
        listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
        self._git.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=listed)
        tree = self._git.text("write-tree")
        sealed = f"{message}\n\n{_SEAL}: {digest(tree, parent)}\n"
        return self._git.text("commit-tree", "--no-gpg-sign", "-p", parent, tree, stdin=sealed.encode())

    def inspect(self, commit: str) -> Commit:
        text = self._git.text("cat-file", "commit", commit)
        tree, parent = (line.partition(" ")[2] for line in text.split("\n")[:2])
        return Commit(commit, parent, f"{_SEAL}: {digest(tree, parent)}" in text)

    def changes(self, commit: Commit) -> bytes:
        """Equal for two commits that make the same edits to the same files."""
        return self._git.run("diff-tree", "-r", "-z", commit.parent, commit.id)

    def follows(self, commit: str, ancestor: str) -> bool:
        """Whether `ancestor` is among the last few commits that led to `commit`."""
        if commit != ancestor:
            self.fetch(commit, depth=20)
        return commit == ancestor or ancestor in self._git.text("rev-list", "--parents", commit).split()


def locate(site: Path, remote: Remote) -> tuple[Path, str]:
    """The top of the workspace's repository, and the branch that it is on, if any."""
    git = Git(site, remote.git_environment())
    try:
        top = Path(git.text("rev-parse", "--show-toplevel")).resolve()
    except GitError as error:
        fix = "Run actions/checkout first, in a job that has git, or use `mode: write`."
        raise PrelimsError("the site is not in a git repository", fix, file=str(site)) from error
    origin = git.text("config", "--default=", "remote.origin.url").lower().rstrip("/").removesuffix(".git")
    if not origin.replace(":", "/").endswith(f"/{remote.name.lower()}"):
        raise PrelimsError(
            f"the site is in a submodule or in another repository than {remote.name}",
            "Run the workflow in the repository that holds the posts, or use `mode: write`.",
            file=str(site),
        )
    return top, git.text("branch", "--show-current")
