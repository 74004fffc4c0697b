"""Hosted embedding services, as data. Their addresses and keys come from the environment alone."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from prelims_action.errors import PrelimsError
from prelims_action.files import digest


@dataclass(frozen=True)
class Provider:
    """Limits on tokens are kept by counting bytes: a token is never shorter than one."""

    name: str
    usual_url: str
    batch_texts: int
    batch_bytes: int
    text_bytes: int | None = None  # for a service that refuses a long text rather than cut it
    path: str = "/embeddings"
    texts_field: str = "input"
    task_field: str = ""
    default_task: str = ""
    fields: Mapping[str, object] = field(default_factory=dict)  # sent with every request
    vectors_at: tuple[str, ...] = ("data",)
    numbered: bool = True  # each vector comes with the index of its text

    @property
    def key_variable(self) -> str:
        return f"{self.name.upper()}_API_KEY"

    @property
    def url_variable(self) -> str:
        return f"{self.name.upper()}_BASE_URL"

    @property
    def base_url(self) -> str:
        return os.environ.get(self.url_variable, "").strip().rstrip("/") or self.usual_url

    @property
    def host(self) -> str:
        """The only part of the address that is ever shown: the rest may hold a secret."""
        try:
            parts = urlsplit(self.base_url)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return parts.hostname
        except ValueError:
            pass
        raise PrelimsError(f"{self.url_variable} is not a web address", f"Give one like {self.usual_url}.")

    @property
    def server_id(self) -> str:
        """Two servers may give one name to different models, so this stands for a revision."""
        return digest(self.host)


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "https://api.openai.com/v1",
            batch_texts=2048,
            batch_bytes=300_000,
            text_bytes=8191,
            fields={"encoding_format": "float"},
        ),
        Provider(
            "cohere",
            "https://api.cohere.com/v2",
            batch_texts=96,
            batch_bytes=300_000,
            path="/embed",
            texts_field="texts",
            task_field="input_type",
            default_task="search_document",
            fields={"embedding_types": ["float"], "truncate": "END"},
            vectors_at=("embeddings", "float"),
            numbered=False,
        ),
        Provider(
            "jina",
            "https://api.jina.ai/v1",
            batch_texts=512,
            batch_bytes=100_000,
            task_field="task",
            default_task="text-matching",
            fields={"truncate": True},
        ),
        Provider(
            "voyage",
            "https://api.voyageai.com/v1",
            batch_texts=1000,
            batch_bytes=100_000,  # of 120,000 tokens: the service adds a prompt to each text
            task_field="input_type",
            fields={"truncation": True},
        ),
    )
}
