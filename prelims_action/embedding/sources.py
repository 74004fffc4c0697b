"""Where a model's files come from: the Hugging Face hub, or a folder."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from prelims_action.embedding.recipe import PRESETS
from prelims_action.errors import PrelimsError, first_line
from prelims_action.files import digest
from prelims_action.progress import Progress

#: Set while the Action has not yet restored its cache of models.
NO_DOWNLOADS = "PRELIMS_NO_DOWNLOADS"
_COMMIT = re.compile("[0-9a-f]{40}")
_LONGEST_TIMEOUT = 24 * 60 * 60


class DownloadNeeded(Exception):
    """Raised in place of a request to the hub, under NO_DOWNLOADS. Its argument names the model."""


class ModelSource(Protocol):
    def names(self) -> list[str]:
        """Every file of the model."""

    def revision(self, file: str, *others: str) -> str:
        """A name that changes whenever the vectors made from these files could."""

    def fetch(self, name: str) -> Path:
        """The file, on this machine."""


def is_folder(model: str) -> bool:
    return model.startswith(".") or Path(model).is_absolute()


def open_source(model: str, revision: str | None, site: Path, progress: Progress) -> ModelSource:
    return Folder(site / model) if is_folder(model) else Hub(model, revision, progress)


def read_json[Value](source: ModelSource, name: str, shape: Callable[[Any], Value]) -> Value:
    """Whatever `shape` cannot make sense of is the file's fault."""
    with reading(path := source.fetch(name)):
        return shape(json.loads(path.read_bytes()))


@contextmanager
def reading(file: Path) -> Iterator[None]:
    try:
        yield
    except PrelimsError, DownloadNeeded:
        raise
    except Exception as error:  # protobuf, ONNX Runtime and tokenizers share no other base
        raise PrelimsError(
            f"this model file cannot be read ({first_line(error)})",
            f"If it was downloaded, delete {file.resolve()} and run again. Otherwise export it again.",
            file=str(file),
        ) from error


def companions(file: str, names: list[str]) -> list[str]:
    """The files that hold an ONNX file's weights, as exporters name them."""
    return [name for name in names if name.startswith((f"{file}_data", f"{file}.data"))]


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        return sorted(p.relative_to(self._path).as_posix() for p in self._path.rglob("*") if p.is_file())

    def revision(self, file: str, *others: str) -> str:
        names = self.names()
        hashes = []
        rest = sorted({"config.json", "tokenizer.json", *others} & set(names))
        for name in [file, *companions(file, names), *rest]:
            with self.fetch(name).open("rb") as stream:
                hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
        return digest(*hashes)

    def fetch(self, name: str) -> Path:
        if not (self._path / name).is_file():
            raise PrelimsError(
                f"the model folder has no {name}",
                "Put it there, or choose another model, such as --model granite-97m.",
                file=str(self._path),
            )
        return self._path / name


class Hub:
    def __init__(self, repository: str, revision: str | None, progress: Progress) -> None:
        self._repository, self._revision, self._progress = repository, revision, progress
        self._names: list[str] | None = None

    def names(self) -> list[str]:
        self._require_downloads()
        from huggingface_hub import model_info

        if self._names is None:
            with self._reaching("its list of files"):
                info = model_info(self._repository, revision=self._revision, timeout=30)
            self._revision, self._names = info.sha, sorted(file.rfilename for file in info.siblings or ())
        return self._names

    def revision(self, file: str, *others: str) -> str:
        self.names()
        return str(self._revision)

    def fetch(self, name: str) -> Path:
        self._require_downloads()
        if cached := self._cached(name):
            return cached
        from huggingface_hub import hf_hub_download

        with self._reaching(name), ExitStack() as stack:
            bar = _bar_class(self._progress, f"Downloading {name}", stack)
            return Path(hf_hub_download(self._repository, name, revision=self._revision, tqdm_class=bar))

    def _cached(self, name: str) -> Path | None:
        """The file of a pinned commit, by the cache's documented layout. The client takes 0.1 s to import."""
        from huggingface_hub.constants import HF_HUB_CACHE

        repository = f"models--{self._repository.replace('/', '--')}"
        file = Path(HF_HUB_CACHE, repository, "snapshots", self._revision or "", name).expanduser()
        return file if _COMMIT.fullmatch(self._revision or "") and os.path.isfile(file) else None

    def _require_downloads(self) -> None:
        if os.environ.get(NO_DOWNLOADS):
            raise DownloadNeeded(self._repository)

    @contextmanager
    def _reaching(self, what: str) -> Iterator[None]:
        limit_hub_timeouts()
        try:
            yield
        except Exception as error:  # the client raises its own, its HTTP library's and its transfer library's
            cause = error.__cause__ or error  # the client wraps a refusal in advice about the connection
            status = _status(error) or _status(cause)
            reason = f"the hub answered {status}" if status else first_line(cause)
            other = "bekko-a25m" if self._repository == PRESETS["granite-97m"].model else "granite-97m"
            raise PrelimsError(
                f"the model {self._repository} could not be downloaded: fetching {what} failed ({reason})",
                f"{_ADVICE.get(status, _USUAL_ADVICE)}, or choose another model: --model {other}.",
            ) from error


def limit_hub_timeouts() -> None:
    """Behind a proxy they may be set to years, and the client's connect overflows on more than 24 days."""
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_TIMEOUT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_TIMEOUT)


_USUAL_ADVICE = "Check the name and the connection and run again"
_TOKEN = "HF_TOKEN in the environment to a Hugging Face token"
_ADVICE = {
    429: f"The hub limits downloads by address, and CI runners share addresses. Set {_TOKEN}",
    401: f"Check the name. If it is right, set {_TOKEN} that may read the model",
    403: f"Set {_TOKEN} that may read the model, and accept the model's terms if it has any",
}


def _status(error: BaseException) -> int:
    """The HTTP status behind an error, or 0. The Xet client gives it only in its message."""
    if (response := getattr(error, "response", None)) is not None:
        return int(response.status_code)
    said = re.search(r"\b(401|403|429) (?:Unauthorized|Forbidden|Too Many Requests)", str(error))
    return int(said[1]) if said else 0


def drop_other_models(folder: Path, revisions: Collection[str]) -> None:
    """Delete all but these commits from a cache of the hub that is ours alone."""
    from huggingface_hub import scan_cache_dir
    from huggingface_hub.errors import CacheNotFound

    with suppress(CacheNotFound):
        cache = scan_cache_dir(folder)
        held = {revision.commit_hash for repository in cache.repos for revision in repository.revisions}
        cache.delete_revisions(*held.difference(revisions)).execute()


def _bar_class(progress: Progress, label: str, stack: ExitStack) -> Any:
    """The hub client reports through a tqdm class; this one passes the counts on to `progress`."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, disable=True)
            self._advance = stack.enter_context(progress(label, total or 0, "bytes"))
            self._advance(initial)

        def update(self, n: float | None = 1) -> None:
            self._advance(int(n or 0))

        def update_transfer(self, n: int) -> None:
            """Its presence tells the Xet client to use this one bar rather than open a second."""

        def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None:
            """The Xet client's transfer rate, which we do not show."""

    return Bar
