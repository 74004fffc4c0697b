"""A ModernBERT graph for one unpadded text, and the inputs that go with it.

A stock export computes n × n attention in every layer and then masks it. Here global layers need
no mask, and local layers compute only a band: each block of queries against the keys within reach.

The widest values are made for one head or one chunk of tokens at a time, so a long text needs little
more memory than its states. For equal chunks it gets a few more tokens, which no other can see.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.modernbert.architecture import Architecture
from prelims_action.embedding.modernbert.linear import Linear
from prelims_action.embedding.modernbert.nodes import Nodes
from prelims_action.embedding.modernbert.weights import Weights

_BLOCK = 32
_CHUNK = 512

Feed = dict[str, NDArray[Any]]


class Graph:
    """`model` is the graph without its matrices, which go to the session as `matrices`.

    With `first_token_only`, only the first row of the output is right. After the last global
    layer that row depends on the first few tokens alone, so the rest are dropped there.
    """

    def __init__(
        self, architecture: Architecture, weights: Weights, linear: Linear, *, first_token_only: bool
    ) -> None:
        self._shape, self._weights = architecture, weights
        self._nodes, self._linear = Nodes(), linear
        self._node, self._constant, self.matrices = (
            self._nodes.add,
            self._nodes.constant,
            self._nodes.matrices,
        )

        layers = len(architecture.is_global)
        last_global = max((n for n in range(layers) if architecture.is_global[n]), default=None)
        self._cut_layer = last_global if first_token_only else None
        self._head = (
            None if self._cut_layer is None else (layers - 1 - self._cut_layer) * architecture.reach + 1
        )

        states = self._norm("tokens", "embeddings.norm")
        for layer in range(layers):
            span = "head" if self._cut_layer is not None and layer >= self._cut_layer else "whole"
            chunks = self._node("Reshape", self._attention(states, layer, span), f"{span}.chunks")
            chunks = self._nodes.each(partial(self._feed_forward, layer), chunks)
            states = self._node("Reshape", chunks, self._constant([1, -1, architecture.width]))
        states = self._norm(self._first(states, f"{span}.length"), "final_norm")
        self.model = self._nodes.serialize(self.feed(np.zeros(1, np.int32)), states)

    def feed(self, ids: NDArray[np.int32]) -> Feed:
        shape, length = self._shape, len(ids)
        chunks = -(-length // _CHUNK)
        padded = length + -length % chunks
        feed: Feed = {"tokens": self._weights.look_up(np.resize(ids, padded))[None]}
        feed |= _rotations("global", padded, shape.global_theta, shape.width // shape.heads)
        feed |= _rotations("local", padded, shape.local_theta, shape.width // shape.heads)
        feed |= _span("whole", length, padded, chunks, shape)
        if self._head is not None:
            head = min(length, self._head)
            feed |= _span("head", head, head, 1, shape)
        return feed

    def _attention(self, states: str, layer: int, span: str) -> str:
        name, is_global = f"layers.{layer}", self._shape.is_global[layer]
        source = self._norm(states, f"{name}.attn_norm") if layer else states
        query, key, value = self._project(source, f"{name}.attn.Wqkv", 3)
        if layer == self._cut_layer:
            states, query = self._first(states, "head.length"), self._first(query, "head.length")
        query, key = self._rotate(query, is_global), self._rotate(key, is_global)
        if is_global:
            key, value = self._first(key, "whole.length"), self._first(value, "whole.length")
            mixed = self._node("MultiHeadAttention", query, key, value, num_heads=self._shape.heads)
        else:
            mixed = self._banded_attention(query, key, value, span)
        return self._node("Add", states, *self._project(mixed, f"{name}.attn.Wo"))

    def _banded_attention(self, query: str, key: str, value: str, span: str) -> str:
        width, heads = self._shape.width, self._shape.heads

        def by_head(states: str) -> str:
            split = self._node("Reshape", states, self._constant([-1, heads, width // heads]))
            return self._node("Transpose", split, perm=[1, 0, 2])

        def attend(query: str, key: str, value: str) -> str:  # gives (blocks, rows, head width)
            queries = self._node("Gather", query, f"{span}.queries")
            keys, values = (self._node("Gather", states, f"{span}.keys") for states in (key, value))
            scores = self._node("FusedMatMul", queries, keys, transB=1, alpha=(width // heads) ** -0.5)
            shares = self._node("Softmax", self._node("Add", scores, f"{span}.bias"))
            return self._node("MatMul", shares, values)

        mixed = self._nodes.each(attend, *map(by_head, (query, key, value)))
        by_token = self._node("Transpose", mixed, perm=[1, 2, 0, 3])
        return self._first(self._node("Reshape", by_token, self._constant([1, -1, width])), f"{span}.padded")

    def _feed_forward(self, layer: int, states: str) -> str:
        name = f"layers.{layer}"
        source = self._norm(states, f"{name}.mlp_norm")
        signal, gate = self._project(source, f"{name}.mlp.Wi", 2)
        if self._shape.activation == "gelu":
            active = self._node("Gelu", signal)
        else:
            active = self._node("QuickGelu", signal, alpha=1.0)  # x · sigmoid(x), which is SiLU
        gated = self._node("Mul", active, gate)
        return self._node("Add", states, *self._project(gated, f"{name}.mlp.Wo"))

    def _rotate(self, states: str, is_global: bool) -> str:
        kind = "global" if is_global else "local"
        start = self._constant([0])
        return self._node(
            "RotaryEmbedding", states, start, f"{kind}.cos", f"{kind}.sin", num_heads=self._shape.heads
        )

    def _first(self, states: str, count: str) -> str:
        return self._node("Slice", states, self._constant([0]), count, self._constant([1]))

    def _norm(self, states: str, name: str) -> str:
        scale = self._constant(self._weights.read(name))
        return self._node("LayerNormalization", states, scale, epsilon=self._shape.epsilon)

    def _project(self, states: str, name: str, parts: int = 1) -> list[str]:
        """Multiply by a weight, or by each of the parts that it is stacked from."""
        weight = self._weights.read(name)
        return list(map(self._linear(self._nodes, states, weight.shape[1]), np.split(weight, parts)))


def _rotations(kind: str, length: int, theta: float, head_width: int) -> Feed:
    # In float32, as the model was trained: the rounding of far angles is part of it.
    speeds = 1 / np.float32(theta) ** (np.arange(0, head_width, 2, dtype=np.float32) / head_width)
    angles = np.arange(length, dtype=np.float32)[:, None] * speeds
    return {f"{kind}.cos": np.cos(angles), f"{kind}.sin": np.sin(angles)}


def _span(name: str, length: int, padded: int, chunks: int, shape: Architecture) -> Feed:
    """The chunks, each block's queries and keys, and a bias that hides keys out of reach or past an end."""
    starts, reach = np.arange(0, padded, _BLOCK)[:, None], shape.reach
    queries, keys = starts + np.arange(_BLOCK), starts + np.arange(-reach, _BLOCK + reach)
    near = abs(queries[0, :, None] - keys[0]) <= reach
    visible = near & ((keys >= 0) & (keys < length))[:, None]
    return {
        f"{name}.queries": queries.clip(0, length - 1),
        f"{name}.keys": keys.clip(0, length - 1),
        f"{name}.bias": np.where(visible, np.float32(0), np.float32(-1e30)),
        f"{name}.length": np.array([length]),
        f"{name}.padded": np.array([padded]),
        f"{name}.chunks": np.array([chunks, 1, -1, shape.width]),
    }
