"""Cut a BPE tokenizer down to what one text can use, which loads in a fraction of the time.

A merge joins two neighbours, so whatever it makes is a stretch of the text's unmerged symbols. A token
that is no such stretch is never made, and leaving it out, with its merges, changes no result.
"""

import hashlib
import io
import json
import operator
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.derived import remembered
from prelims_action.files import digest

# A token is known by a hash of its first few characters. A false match only keeps one token more.
_START = 8
_HASH_BITS = 22
_FACTORS = np.cumprod(np.full(_START, 0x9E3779B97F4A7C15, np.uint64))
_BYTE = re.compile("<0x..>")


class Part(NamedTuple):
    definition: str  # as in a tokenizer.json
    ids: NDArray[np.int32]  # the publisher's id for each of its own


class Vocabulary:
    def __init__(self, index: bytes) -> None:
        arrays = np.load(io.BytesIO(index))
        self._frame: dict[str, Any] = json.loads(arrays["frame"].tobytes())
        self._spellings, self._ends = arrays["spellings"].tobytes().decode(), arrays["ends"]
        self._merges, self._starts, self._symbols = arrays["merges"], arrays["starts"], arrays["symbols"]
        self._size = int(arrays["size"])

    def unmerged(self) -> Part:
        return self._only(self._symbols)

    def for_text(self, unmerged_ids: NDArray[np.int32]) -> Part:
        text = "".join(self._spell(unmerged_ids))
        characters = np.frombuffer(text.encode("utf-32-le") + bytes(4 * _START), np.uint32)
        present = np.zeros(2**_HASH_BITS, bool)
        present[_hashes(np.lib.stride_tricks.sliding_window_view(characters, _START))] = True
        return self._only(self._symbols | present[self._starts])

    def _only(self, kept: NDArray[np.bool]) -> Part:
        ids = np.flatnonzero(kept).astype(np.int32)
        left, right, _ = self._merges[:, kept[self._merges].all(axis=0)]
        model = {
            "vocab": {token: n for n, token in enumerate(self._spell(ids[ids < self._size]))},
            "merges": list(zip(self._spell(left), self._spell(right), strict=True)),
        }
        added = self._frame["added_tokens"]
        places = ids.searchsorted([token["id"] for token in added]).tolist()
        changed = {
            "model": self._frame["model"] | model,
            "added_tokens": [token | {"id": n} for token, n in zip(added, places, strict=True)],
        }
        return Part(json.dumps(self._frame | changed), ids)

    def _spell(self, ids: NDArray[np.integer]) -> list[str]:
        spans = zip(self._ends[ids].tolist(), self._ends[ids + 1].tolist(), strict=True)
        return [self._spellings[start:end] for start, end in spans]


def open_vocabulary(file: Path) -> Vocabulary | None:
    """None for a tokenizer of another kind."""
    with file.open("rb") as stream:
        name = digest(hashlib.file_digest(stream, "sha256").hexdigest(), Path(__file__).read_text("utf-8"))
    index = remembered(f"{name}.vocabulary", lambda: _index(json.loads(file.read_bytes())))
    return Vocabulary(index) if index else None


def _index(frame: dict[str, Any]) -> bytes:
    model = frame["model"]
    if model.get("type") != "BPE" or any(map(model.get, ("continuing_subword_prefix", "end_of_word_suffix"))):
        return b""
    vocabulary, pairs = model.pop("vocab"), model.pop("merges")
    added = {token["content"]: token["id"] for token in frame.setdefault("added_tokens", [])}
    ids = vocabulary | added
    tokens = [*sorted(vocabulary, key=vocabulary.get), *(token for token in added if token not in vocabulary)]
    if [ids[token] for token in tokens] != list(range(len(tokens))):
        return b""
    halves = [pair.split(" ") if isinstance(pair, str) else pair for pair in pairs]
    left, right = [half for half, _ in halves], [half for _, half in halves]
    spelled = (left, right, map(operator.add, left, right, strict=True))
    merges = np.stack([np.fromiter(map(ids.__getitem__, own), np.int32) for own in spelled])
    symbols = np.ones(len(tokens), bool)
    symbols[merges[2]] = False
    # These are made without merging, even where merges could make them too.
    named = {*added, model.get("unk_token")}
    symbols[[n for token, n in ids.items() if token in named or _BYTE.match(token)]] = True
    starts = np.array(tokens, f"U{_START}").view(np.uint32).reshape(-1, _START)
    stream = io.BytesIO()
    np.savez(
        stream,
        frame=np.frombuffer(json.dumps(frame).encode(), np.uint8),
        spellings=np.frombuffer("".join(tokens).encode(), np.uint8),
        ends=np.cumsum([0, *map(len, tokens)], dtype=np.int32),
        merges=merges,
        starts=_hashes(starts)[:, -1].astype(np.int32),
        symbols=symbols,
        size=len(vocabulary),
    )
    return stream.getvalue()


def _hashes(rows: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """Of each row's first character, its first two, and so on. Zeros at the end change nothing."""
    return np.cumsum(rows * _FACTORS, axis=1, dtype=np.uint64) >> np.uint64(64 - _HASH_BITS)
