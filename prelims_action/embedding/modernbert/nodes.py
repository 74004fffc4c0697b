"""Collect the nodes and tensors of an ONNX graph."""

import hashlib
import itertools
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.derived import remembered

_CONTRIB = {"FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding"}


class _Node(NamedTuple):
    operator: str
    inputs: Sequence[str]
    output: str
    attributes: dict[str, Any]


class _Body(NamedTuple):
    nodes: list[_Node]
    inputs: Sequence[str]
    output: str


class Nodes:
    """Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._nodes: list[_Node] = []
        self._constants: dict[str, NDArray[Any]] = {}
        self._names = (f"t{n}" for n in itertools.count())
        #: These stay out of the serialized graph, and go to the session beside it.
        self.matrices: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(_Node(operator, inputs, name := next(self._names), attributes))
        return name

    def each(self, work: Callable[..., str], *inputs: str) -> str:
        """Run what `work` adds on each slice of the inputs, and stack its results (of three axes)."""
        outer, self._nodes = self._nodes, []
        slices = [next(self._names) for _ in inputs]
        body = _Body(self._nodes, slices, work(*slices))
        self._nodes = outer
        return self.add("Scan", *inputs, body=body, num_scan_inputs=len(inputs))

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
            if isinstance(value, _Body):
                slices = [*map(helper.make_empty_tensor_value_info, value.inputs)]
                result = helper.make_tensor_value_info(value.output, TensorProto.FLOAT, [None] * 3)
                return helper.make_graph([*map(node, value.nodes)], value.output, slices, [result])
            return numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value

        def node(own: _Node) -> Any:
            attributes = {key: attribute(value) for key, value in own.attributes.items()}
            domain = "com.microsoft" if own.operator in _CONTRIB else ""
            return helper.make_node(own.operator, own.inputs, [own.output], domain=domain, **attributes)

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
        graph = helper.make_graph([*map(node, self._nodes)], "modernbert", inputs, outputs, stored)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
