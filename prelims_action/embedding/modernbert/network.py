"""Run our ModernBERT graph."""

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding import runtime
from prelims_action.embedding.modernbert import linear
from prelims_action.embedding.modernbert.architecture import Architecture
from prelims_action.embedding.modernbert.graph import Graph
from prelims_action.embedding.modernbert.weights import Weights


class TunedNetwork:
    def __init__(
        self, architecture: Architecture, weights: Weights, pooling: str, threads: int, *, fast: bool = False
    ) -> None:
        self._graph = graph = Graph(
            architecture, weights, linear.int8 if fast else linear.exact, first_token_only=pooling == "cls"
        )
        options = runtime.session_options(threads, optimize=False)
        values = [runtime.OrtValue.ortvalue_from_numpy(matrix) for matrix in graph.matrices.values()]
        options.add_external_initializers(list(graph.matrices), values)
        options.add_session_config_entry("session.prepack.enable_parallel", "1")
        # Several threads share a text only in a short run, where the time to load counts more than memory.
        # The session then makes no copy of the matrices, so they must live as long as it does.
        is_borrowing = threads > 1
        if is_borrowing:
            options.add_session_config_entry("session.use_external_initializer_file_buffers_directly", "1")
        self._session = runtime.open_session(graph.model, options)
        if not is_borrowing:
            graph.matrices.clear()

    def __call__(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        states: NDArray[np.float32] = self._session.run(None, self._graph.feed(ids))[0][0]
        return states
