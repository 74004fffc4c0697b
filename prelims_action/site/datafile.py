"""Lists as one file in Hugo's data folder, by language and then by post."""

import json
from pathlib import Path

from prelims_action.site.config import Config

Lists = dict[str, dict[str, list[str]]]


def data_file(config: Config) -> Path:
    return config.data_folder / "prelims" / "related.json"


def read_lists(file: Path) -> Lists | None:
    """None for a damaged file, such as one left in conflict."""
    try:
        languages = json.loads(file.read_bytes()) if file.exists() else {}
        return {
            language: {path: list(map(str, entries)) for path, entries in posts.items()}
            for language, posts in languages.items()
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def dump_lists(lists: Lists) -> bytes:
    filled = {language: posts for language, posts in lists.items() if posts}
    return (
        (json.dumps(filled, indent=1, ensure_ascii=False, sort_keys=True) + "\n").encode() if filled else b""
    )
