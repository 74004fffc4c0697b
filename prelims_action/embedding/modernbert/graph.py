"""A ModernBERT graph for one unpadded text, and the inputs that go with it.

A stock export computes n × n attention in every layer and then masks it. Here global layers need
no mask, and local layers compute only a band: each block of queries against the keys within reach.
"""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from prelims_action.embedding.modernbert.architecture import Architecture
from prelims_action.embedding.modernbert.weights import Weights

_BLOCK = 32
_CONTRIB = {"FusedMatMul", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding"}

Feed = dict[str, NDArray[Any]]


class Graph:
    """`model` is the graph without its matrices, which go to the session as `matrices`.

    With `first_token_only`, only the first row of the output is right. After the last global
    layer that row depends on the first few tokens alone, so the rest are dropped there.
    """

    def __init__(self, architecture: Architecture, weights: Weights, *, first_token_only: bool) -> None:
        self._shape, self._weights = architecture, weights
        self._nodes: list[NodeProto] = []
        self._stored: list[TensorProto] = []
        self._names = (f"t{n}" for n in itertools.count())
        self.matrices: dict[str, NDArray[np.float32]] = {}

        layers = len(architecture.is_global)
        last_global = max((n for n in range(layers) if architecture.is_global[n]), default=None)
        self._cut_layer = last_global if first_token_only else None
        self._head = (
            None if self._cut_layer is None else (layers - 1 - self._cut_layer) * architecture.reach + 1
        )

        states = self._norm("tokens", "embeddings.norm")
        for layer in range(layers):
            states = self._feed_forward(self._attention(states, layer), layer)
        self.model = self._serialize(self._norm(states, "final_norm"))

    def feed(self, ids: NDArray[np.int32]) -> Feed:
        shape, length = self._shape, len(ids)
        feed: Feed = {"tokens": self._weights.look_up(ids)[None]}
        feed |= _rotations("global", length, shape.global_theta, shape.width // shape.heads)
        feed |= _rotations("local", length, shape.local_theta, shape.width // shape.heads)
        feed |= _band("whole", length, shape.reach)
        if self._head is not None:
            feed |= _band("head", min(length, self._head), shape.reach)
        return feed

    def _attention(self, states: str, layer: int) -> str:
        name, is_global = f"layers.{layer}", self._shape.is_global[layer]
        source = asking = self._norm(states, f"{name}.attn_norm") if layer else states
        if layer == self._cut_layer:
            head = self._constant([self._head])
            states, asking = self._first(states, head), self._first(source, head)
        to_query, to_key, to_value = np.split(self._weights.read(f"{name}.attn.Wqkv"), 3)
        query = self._rotate(self._linear(asking, to_query), is_global)
        key = self._rotate(self._linear(source, to_key), is_global)
        value = self._linear(source, to_value)
        if is_global:
            mixed = self._node("MultiHeadAttention", query, key, value, num_heads=self._shape.heads)
        else:
            band = "head" if self._cut_layer is not None and layer > self._cut_layer else "whole"
            mixed = self._banded_attention(query, key, value, band)
        return self._node("Add", states, self._linear(mixed, self._weights.read(f"{name}.attn.Wo")))

    def _banded_attention(self, query: str, key: str, value: str, band: str) -> str:
        width, heads = self._shape.width, self._shape.heads

        def blocks(states: str, rows: str) -> str:  # (heads, blocks, rows, head width)
            split = self._node("Reshape", states, self._constant([-1, heads, width // heads]))
            return self._node("Gather", self._node("Transpose", split, perm=[1, 0, 2]), rows, axis=1)

        queries, keys = blocks(query, f"{band}.queries"), blocks(key, f"{band}.keys")
        scores = self._node("FusedMatMul", queries, keys, transB=1, alpha=(width // heads) ** -0.5)
        shares = self._node("Softmax", self._node("Add", scores, f"{band}.bias"))
        mixed = self._node("MatMul", shares, blocks(value, f"{band}.keys"))
        by_token = self._node("Transpose", mixed, perm=[1, 2, 0, 3])
        return self._first(self._node("Reshape", by_token, self._constant([1, -1, width])), f"{band}.length")

    def _feed_forward(self, states: str, layer: int) -> str:
        name = f"layers.{layer}"
        source = self._norm(states, f"{name}.mlp_norm")
        signal, gate = (self._linear(source, w) for w in np.split(self._weights.read(f"{name}.mlp.Wi"), 2))
        if self._shape.activation == "gelu":
            active = self._node("Gelu", signal)
        else:
            active = self._node("QuickGelu", signal, alpha=1.0)  # x · sigmoid(x), which is SiLU
        gated = self._node("Mul", active, gate)
        return self._node("Add", states, self._linear(gated, self._weights.read(f"{name}.mlp.Wo")))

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

    def _linear(self, states: str, weight: NDArray[np.float32]) -> str:
        name = next(self._names)
        self.matrices[name] = np.ascontiguousarray(weight.T)
        stub = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=weight.T.shape)
        stub.data_location = TensorProto.EXTERNAL
        stub.external_data.add(key="location", value="matrices")
        self._stored.append(stub)
        return self._node("MatMul", states, name)

    def _constant(self, values: Any) -> str:
        self._stored.append(numpy_helper.from_array(np.asarray(values), next(self._names)))
        return self._stored[-1].name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output, domain = next(self._names), "com.microsoft" if operator in _CONTRIB else ""
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def _serialize(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(example.dtype), None)
            for name, example in self.feed(np.zeros(1, np.int32)).items()
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "modernbert", inputs, outputs, self._stored)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


def _rotations(kind: str, length: int, theta: float, head_width: int) -> Feed:
    # In float32, as the model was trained: the rounding of far angles is part of it.
    speeds = 1 / np.float32(theta) ** (np.arange(0, head_width, 2, dtype=np.float32) / head_width)
    angles = np.arange(length, dtype=np.float32)[:, None] * speeds
    return {f"{kind}.cos": np.cos(angles), f"{kind}.sin": np.sin(angles)}


def _band(name: str, length: int, reach: int) -> Feed:
    """The rows of each block's queries and keys, and a bias that hides keys out of reach or past an end."""
    starts = np.arange(0, length, _BLOCK)[:, None]
    queries, keys = starts + np.arange(_BLOCK), starts + np.arange(-reach, _BLOCK + reach)
    near = abs(queries[0, :, None] - keys[0]) <= reach
    visible = near & ((keys >= 0) & (keys < length))[:, None]
    return {
        f"{name}.queries": queries.clip(0, length - 1),
        f"{name}.keys": keys.clip(0, length - 1),
        f"{name}.bias": np.where(visible, np.float32(0), np.float32(-1e30)),
        f"{name}.length": np.array([length]),
    }
