"""Collect the nodes and tensors of an ONNX graph."""

import hashlib
import itertools
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.derived import remembered

_CONTRIB = {"FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding"}


class Nodes:
    """Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._nodes: list[tuple[str, tuple[str, ...], str, dict[str, Any]]] = []
        self._constants: dict[str, NDArray[Any]] = {}
        self._names = (f"t{n}" for n in itertools.count())
        #: These stay out of the serialized graph, and go to the session beside it.
        self.matrices: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append((operator, inputs, name := next(self._names), attributes))
        return name

    def constant(self, values: Any) -> str:
        self._constants[name := next(self._names)] = np.asarray(values)
        return name

    def matrix(self, values: NDArray[Any]) -> str:
        self.matrices[name := next(self._names)] = np.ascontiguousarray(values)
        return name

    def serialize(self, example: Mapping[str, NDArray[Any]], output: str) -> bytes:
        """The graph's inputs are those of the example, in any shape.

        Importing onnx takes longer than embedding a post, so the result is kept under a hash of its parts.
        """
        shapes = [(name, values.dtype.str, values.shape) for name, values in self.matrices.items()]
        content = (self._nodes, self._constants, shapes, dict(example), output, Path(__file__).read_bytes())
        name = hashlib.sha256(pickle.dumps(content)).hexdigest()[:24]
        return remembered(f"{name}.graph", lambda: self._encode(example, output))

    def _encode(self, example: Mapping[str, NDArray[Any]], output: str) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        def attribute(value: Any) -> Any:
            return numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value

        nodes = [
            helper.make_node(
                operator,
                inputs,
                [name],
                domain="com.microsoft" if operator in _CONTRIB else "",
                **{key: attribute(value) for key, value in attributes.items()},
            )
            for operator, inputs, name, attributes in self._nodes
        ]
        stored = [numpy_helper.from_array(values, name) for name, values in self._constants.items()]
        for name, values in self.matrices.items():
            stub = TensorProto(
                name=name, data_type=helper.np_dtype_to_tensor_dtype(values.dtype), dims=values.shape
            )
            stub.data_location = TensorProto.EXTERNAL
            stub.external_data.add(key="location", value="matrices")
            stored.append(stub)
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(values.dtype), None)
            for name, values in example.items()
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(nodes, "modernbert", inputs, outputs, stored)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
