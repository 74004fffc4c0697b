"""A hash of everything that a run reads, but for the clock. Whatever a run starts to read belongs here."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from prelims_action.embedding.recipe import model_folder
from prelims_action.files import digest
from prelims_action.hashes import file_hash, folder_hash
from prelims_action.pipeline.site_files import SiteFiles
from prelims_action.settings.schema import Settings
from prelims_action.site.unseen import signs_of_unseen_pages
from prelims_action.store import FOLDER, receipts
from prelims_action.store.manifest import Manifest


class OwnFiles(NamedTuple):
    """Hashes of the files that runs write, apart from posts."""

    store: str
    wishes: str
    data: str

    @classmethod
    def of(cls, files: SiteFiles, settings: Settings, store: str) -> OwnFiles:
        config = files.config
        return cls(store, file_hash(config.root / settings.wishes_file), file_hash(config.lists_file))


def store_hash(root: Path) -> str:
    return folder_hash(root / FOLDER, without=receipts.FOLDER)


def surroundings_hash(files: SiteFiles, settings: Settings) -> str:
    """Of the inputs that no run changes."""
    return digest(
        files.read_by,
        # A run leaves a record of every list, so after it `existing_lists` has nothing to decide.
        repr(replace(settings, existing_lists=None)),
        *(f"{own.file}\0{own.path}\0{own.language}\0{own.hidden}\0{own.writable}" for own in files.sources),
        repr(sorted(files.ignored)),
        *signs_of_unseen_pages(files.config),
    )


def inputs_hash(
    surroundings: str, files: SiteFiles, own: OwnFiles, settings: Settings, manifest: Manifest
) -> str:
    return digest(surroundings, *files.hashes.values(), *own, *_models(files.config.root, settings, manifest))


def _models(root: Path, settings: Settings, manifest: Manifest) -> Iterator[str]:
    """A model from the hub is pinned by the store. One in a folder can change."""
    for name in filter(None, [settings.model, *(own.get("model") for own in settings.by_section.values())]):
        yield str([bool(model_folder(spelled, root)) for spelled in (name, name.partition(":")[2])])
    for recipe in dict.fromkeys(
        own for _, own in [("", manifest.recipe), *sorted(manifest.sections.items())]
    ):
        folder = model_folder(recipe.model, root)
        for file in sorted(folder.rglob("*")) if folder else ():
            name = file.relative_to(folder or root).as_posix()
            # Beside the weights in use there may be gigabytes of others.
            is_read = name.endswith(".json") or name.startswith(recipe.file) or name in recipe.companions
            yield f"{name} {file_hash(file) if is_read else ''}"
