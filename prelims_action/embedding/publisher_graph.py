"""Run a model on its publisher's ONNX graph."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding import runtime
from prelims_action.errors import PrelimsError

_INPUTS: dict[str, Callable[[NDArray[np.int32]], NDArray[np.integer]]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.arange(len(ids)),
}


class PublisherNetwork:
    def __init__(self, file: Path, pooling: str, threads: int) -> None:
        self._session = runtime.open_session(file, runtime.session_options(threads))
        self._inputs = {
            declared.name: np.int32 if declared.type == "tensor(int32)" else np.int64
            for declared in self._session.get_inputs()
        }
        if unknown := sorted(self._inputs.keys() - _INPUTS.keys()):
            raise PrelimsError(
                f"the model asks for the input {unknown[0]!r}, which a text encoder does not have",
                "Choose another file with --model-file, or another model.",
                file=str(file),
            )
        ranks = {output.name: len(output.shape) for output in self._session.get_outputs()}
        # An export that declares no shape gives token states by convention.
        wanted, what = ((2,), "sentence vector") if pooling == "graph" else ((3, 0), "token states")
        self._output = [name for name, rank in ranks.items() if rank in wanted and name != "pooler_output"][
            :1
        ]
        if not self._output:
            raise PrelimsError(
                f"the model's graph gives no {what}, which {pooling} pooling needs",
                "Use --pooling graph for a graph that pools by itself, and mean or cls for any other.",
                file=str(file),
            )

    def __call__(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        feed = {name: _INPUTS[name](ids).astype(dtype)[None] for name, dtype in self._inputs.items()}
        return np.atleast_2d(np.asarray(self._session.run(self._output, feed)[0][0], np.float32))
