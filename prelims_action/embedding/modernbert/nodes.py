"""Collect the nodes and tensors of an ONNX graph."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

_CONTRIB = {"FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding"}


class Nodes:
    """Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._stored: list[TensorProto] = []
        self._names = (f"t{n}" for n in itertools.count())
        #: These stay out of the serialized graph, and go to the session beside it.
        self.matrices: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output, domain = next(self._names), "com.microsoft" if operator in _CONTRIB else ""
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, values: Any) -> str:
        self._stored.append(numpy_helper.from_array(np.asarray(values), next(self._names)))
        return self._stored[-1].name

    def matrix(self, values: NDArray[Any]) -> str:
        name = next(self._names)
        self.matrices[name] = np.ascontiguousarray(values)
        stub = TensorProto(
            name=name, data_type=helper.np_dtype_to_tensor_dtype(values.dtype), dims=values.shape
        )
        stub.data_location = TensorProto.EXTERNAL
        stub.external_data.add(key="location", value="matrices")
        self._stored.append(stub)
        return name

    def serialize(self, example: Mapping[str, NDArray[Any]], output: str) -> bytes:
        """The graph's inputs are those of the example, in any shape."""
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(values.dtype), None)
            for name, values in example.items()
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "modernbert", inputs, outputs, self._stored)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
