"""Vectors, texts and lists that were made elsewhere, keyed by the files of the posts."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.errors import PrelimsError, first_line


def read_vectors(file: Path) -> dict[str, NDArray[np.floating]]:
    fix = "Save it with numpy.savez(file, paths=the posts' files as texts, vectors=a row for each)."
    try:
        with np.load(file) as arrays:
            paths, vectors = arrays["paths"].astype(str), arrays["vectors"].astype(np.float64)
    except OSError as error:
        raise unreadable(file, error) from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise PrelimsError("it is not a file of paths and vectors", fix, file=str(file)) from error
    if paths.ndim != 1 or vectors.ndim != 2 or len(paths) != len(vectors):
        cause = f"its paths have the shape {paths.shape}, and its vectors {vectors.shape}"
        raise PrelimsError(cause, fix, file=str(file))
    lengths = np.linalg.norm(vectors, axis=1)
    for row in np.flatnonzero(~np.isfinite(lengths) | (lengths == 0)):
        cause = f"its vector number {row + 1} is zero or not a number"
        raise PrelimsError(cause, "Leave that post out, or embed it again.", file=str(file))
    if len(set(paths)) < len(paths):
        raise PrelimsError("it names a post twice", "Keep one vector for each post.", file=str(file))
    return dict(zip(paths.tolist(), vectors / lengths[:, None], strict=True))


def read_texts(file: Path) -> dict[str, tuple[str, str]]:
    """Each post's text, and its text without links."""
    data = read_json(file)
    try:
        texts = {name: (own["text"], own["unlinked"]) for name, own in data.items()}
        if all(isinstance(text, str) for both in texts.values() for text in both):
            return texts
    except AttributeError, KeyError, TypeError:
        pass
    fix = 'Write it as {"content/posts/tea.md": {"text": "…", "unlinked": "…"}}.'
    raise PrelimsError("it is not a file of texts", fix, file=str(file))


def read_lists(file: Path) -> dict[str, list[str]]:
    data = read_json(file)
    if isinstance(data, dict) and all(map(is_texts, data.values())):
        return data
    fix = 'Write it as {"content/posts/tea.md": ["content/posts/cups.md"]}.'
    raise PrelimsError("it is not a file of lists", fix, file=str(file))


def read_json(file: Path, fix: str = "Repair it, or make it again.") -> Any:
    try:
        return json.loads(file.read_bytes())
    except OSError as error:
        raise unreadable(file, error) from error
    except (ValueError, RecursionError) as error:
        cause = f"it is not valid JSON ({getattr(error, 'msg', first_line(error))})"
        raise PrelimsError(cause, fix, file=str(file), line=getattr(error, "lineno", None)) from error


def is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def unreadable(file: Path, error: OSError) -> PrelimsError:
    return PrelimsError(f"it cannot be read ({first_line(error)})", "Check its name.", file=str(file))
