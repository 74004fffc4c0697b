"""What the store remembers of each post, and of the lists that it has had."""

import json
from typing import NamedTuple

from prelims_action.embedding.recipe import Recipe

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Record(NamedTuple):
    """One page. After a merge, an identity can have a record from each side."""

    identity: str  # it stays the same when the page is renamed
    name: str  # a hash of its language and path
    other_names: tuple[str, ...] = ()  # hashes of the paths and files that it had before
    file: str = ""  # empty unless it is a published post that git tracks
    fingerprint: str = ""  # a hash of its title and body
    sketch: str = ""  # tells a rewritten post from another one
    recipe: str = ""  # the `short_id` of the recipe that made the vector
    vector: str = ""  # its key among the vectors
    ranked_by: str = ""  # a hash of how its list was ranked; empty unless it is a post

    def line(self) -> tuple[str, bytes]:
        values = ["" if self.name == self.identity else self.name, *self[2:]]
        return self.identity, _to_json(values).encode()

    @classmethod
    def load(cls, key: str, value: bytes) -> Record:
        name, other_names, *rest = json.loads(value.decode())
        return cls(key, name or key, tuple(other_names), *rest)


def short_id(recipe: Recipe) -> str:
    return recipe.id[:8]


class PastList(NamedTuple):
    """A list that a post has or had."""

    post: str  # its identity
    origin: str  # WRITTEN, FOUND or FROZEN
    place: str  # a hash of where the list is, or EARLIER if another list has replaced it
    entries: tuple[str, ...]  # identities

    def line(self) -> tuple[str, bytes]:
        return self.post, " ".join([self.origin, self.place, *self.entries]).encode()

    @classmethod
    def load(cls, key: str, value: bytes) -> PastList:
        origin, place, *entries = value.decode().split(" ")
        return cls(key, origin, place, tuple(entries))


#: We wrote it; we found it there; or format 1 marked it as edited, and it is not yet turned into wishes.
WRITTEN, FOUND, FROZEN = "w", "f", "p"
EARLIER = "-"
