"""Embed with ONNX Runtime, one text to a call: nothing is padded, and no vector depends on its neighbours."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from prelims_action.embedding.encoder import FastRefusedError, Vector, embedding_label, unit
from prelims_action.embedding.model import Model
from prelims_action.embedding.modernbert.architecture import Architecture, UnsupportedError
from prelims_action.embedding.modernbert.network import TunedNetwork
from prelims_action.embedding.modernbert.verdict import PROBES, checked_layout
from prelims_action.embedding.modernbert.weights import Weights, locate_in_safetensors
from prelims_action.embedding.publisher_graph import PublisherNetwork
from prelims_action.embedding.sources import read_json, reading
from prelims_action.embedding.tokenizer import Ids
from prelims_action.errors import PrelimsError, first_line
from prelims_action.parallel import usable_cpus
from prelims_action.progress import Progress

#: Token ids to one row of state for each token.
Network = Callable[[Ids], NDArray[np.float32]]

POOL: dict[str, Callable[[NDArray[np.float32]], Vector]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "last": lambda states: states[-1],
    "graph": lambda states: states[0],
}

# A stock graph takes gigabytes for one text much longer than this, so those go one at a time.
_SHORT = 1024

LOWEST_FAST_COSINE = 0.998
_FAST_SAMPLES = 4
_FAST_SAMPLE_TOKENS = 200


class OnnxEncoder:
    """`note` is told when a ModernBERT cannot have our graph."""

    def __init__(self, model: Model, progress: Progress, note: Callable[[str], object]) -> None:
        self._model, self._recipe, self._progress, self._note = model, model.recipe, progress, note
        self._loaded: Network | None = None  # one that gives all CPUs to each text

    def encode(self, texts: Sequence[str]) -> Iterator[tuple[int, Vector]]:
        if self._loaded:
            return self._run(self._loaded, self._tokenize_first(texts, len(texts)), 1)

        # A text to each CPU is the fastest way; with too few texts, all CPUs share each one.
        model, cpus = self._model, usable_cpus()
        is_long = len(texts) >= 2 * cpus
        workers, probes = cpus if is_long else 1, cache(lambda: list(map(model.ids, PROBES)))
        folder = model.folder
        with ThreadPoolExecutor(1) as helper:
            # The tokenizer loads while the weights download, and in a short run while they load.
            first = helper.submit(self._tokenize_first, texts, 2 * cpus)

            @cache
            def tokens() -> list[Ids]:
                return [*first.result(), *map(model.ids, texts[2 * cpus :])]

            file = model.fetch_weights()
            if is_long:  # the whole tokenizer is larger than the network, so it is freed before that loads
                tokens()
                probes()
                model.close_tokenizer()
            with reading(file):
                build = self._tuned(folder, probes)
                if build and self._recipe.precision == "fast":
                    network = self._checked_fast(build, tokens(), cpus // workers)
                elif build:
                    network = build(cpus // workers)
                elif self._recipe.precision == "fast":
                    raise FastRefusedError(self._recipe, "it needs our own ModernBERT graph")
                else:
                    workers = workers if max(map(len, tokens()), default=0) <= _SHORT else 1
                    network = PublisherNetwork(file, self._recipe.pooling, cpus // workers)
                tokens()
        model.close_tokenizer()
        if model.stays_loaded and workers == 1:
            self._loaded = network
        return self._run(network, tokens(), workers)

    def _tokenize_first(self, texts: Sequence[str], count: int) -> list[Ids]:
        self._model.expect(texts)
        return list(map(self._model.ids, texts[:count]))

    def _run(self, network: Network, tokens: list[Ids], workers: int) -> Iterator[tuple[int, Vector]]:
        # Longest first, so that no worker is left alone with a long text at the end.
        order = sorted(range(len(tokens)), key=lambda n: -len(tokens[n]))
        pool = ThreadPoolExecutor(workers)
        try:
            with self._progress(embedding_label(len(tokens)), sum(map(len, tokens)), "tokens") as advance:
                vectors = pool.map(lambda n: self._embed(network, tokens[n]), order)
                for n, vector in zip(order, vectors, strict=True):
                    advance(len(tokens[n]))
                    yield n, vector
        finally:
            pool.shutdown(cancel_futures=True)

    def _embed(self, network: Network, ids: Ids) -> Vector:
        try:
            states = network(ids)
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise PrelimsError(
                f"the model failed on {len(ids)} tokens ({first_line(error)})",
                "Check that its tokenizer.json belongs to its weights, or choose another model.",
            ) from error
        return unit(POOL[self._recipe.pooling](states))

    def _checked_fast(self, build: Callable[..., Network], tokens: list[Ids], threads: int) -> Network:
        """Runners differ, so each run compares the start of some of its own texts with exact precision."""
        step = -(-len(tokens) // _FAST_SAMPLES) or 1
        samples = [np.append(ids[:-1][:_FAST_SAMPLE_TOKENS], ids[-1]) for ids in tokens[::step]]
        expected = list(map(partial(self._embed, build(usable_cpus())), samples))
        network = build(threads, fast=True)
        for ids, vector in zip(samples, expected, strict=True):
            if (cosine := self._embed(network, ids) @ vector) < LOWEST_FAST_COSINE:
                raise FastRefusedError(
                    self._recipe, f"on this CPU a post's cosine to its exact vector is {cosine:.4f}"
                )
        return network

    def _tuned(self, folder: Path, probes: Callable[[], list[Ids]]) -> Callable[..., Network] | None:
        """What builds our graph for a number of threads, or None for a model that runs on its own."""
        recipe = self._recipe
        is_onnx = recipe.file.endswith(".onnx")
        try:
            config = self._config(required=not is_onnx)
            if config.get("model_type") != "modernbert" or recipe.pooling == "graph":
                if is_onnx:
                    return None
                raise UnsupportedError("only a ModernBERT's token states can be made from safetensors")
            architecture = Architecture.from_config(config)
            if is_onnx:
                layout = checked_layout(folder, recipe, architecture, probes)
            else:
                layout = locate_in_safetensors(folder, recipe.file, architecture)
            return partial(TunedNetwork, architecture, Weights(folder, layout), recipe.pooling)
        except UnsupportedError as reason:
            if not is_onnx:
                raise PrelimsError(
                    f"the model {recipe.name} cannot run from {recipe.file}: {reason}",
                    "Give an ONNX export of it with --model-file, or choose another model.",
                ) from reason
            self._note(f"{recipe.name} runs on its publisher's graph, which is slower than ours: {reason}.")
            return None

    def _config(self, *, required: bool) -> dict[str, object]:
        try:
            return read_json(self._model.source, "config.json", dict)
        except PrelimsError as error:
            if required:
                raise
            raise UnsupportedError("its config.json could not be read") from error
