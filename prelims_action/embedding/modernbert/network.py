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
        self._session = runtime.open_session(graph.model, options)
        # The session has packed its own copies.
        values.clear()
        graph.matrices.clear()

    def __call__(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        states: NDArray[np.float32] = self._session.run(None, self._graph.feed(ids))[0][0]
        return states
