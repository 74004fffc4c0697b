"""Embed texts with one engine, in that engine's environment. Loading is not timed.

python engines.py ENGINE JOB.json OUT.npz
"""

import json
import sys
import time
from pathlib import Path

import numpy as np


def ours(job, precision):
    from dataclasses import replace

    from prelims_action.embedding.backends import open_encoder
    from prelims_action.embedding.model import Model
    from prelims_action.embedding.recipe import PRESETS
    from prelims_action.progress import silent

    if "threads" in job:
        from prelims_action.embedding import onnx_encoder

        onnx_encoder.usable_cpus = lambda: job["threads"]
    model = Model(replace(PRESETS[job["preset"]], precision=precision), Path(), silent)
    vectors = open_encoder(model, silent, sys.exit).encode(job["texts"])
    return lambda: [vector for _, vector in sorted(vectors, key=lambda pair: pair[0])]


def prelims_cli(job):
    from prelims_cli.embedding.inference import OnnxEmbedder

    embedder = OnnxEmbedder(job["model"], "onnx/model.onnx", pooling=job["pooling"], revision=job["revision"])
    return lambda: embedder.embed_all(job["texts"])


def openvino_bf16(job):
    """One text to a call and a request to each core, which is its fastest way here."""
    import openvino
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{job['folder']}/tokenizer.json")
    ids = [np.array([tokenizer.encode(text).ids[:8192]]) for text in job["texts"]]
    hints = {"INFERENCE_PRECISION_HINT": "bf16", "PERFORMANCE_HINT": "THROUGHPUT"}
    queue = openvino.AsyncInferQueue(openvino.compile_model(f"{job['folder']}/onnx/model.onnx", "CPU", hints))
    vectors = [None] * len(ids)

    def keep(request, n):
        states = request.get_output_tensor(0).data[0]
        vectors[n] = states[0].copy() if job["pooling"] == "cls" else states.mean(axis=0)

    def embed():
        for n in sorted(range(len(ids)), key=lambda n: -ids[n].size):
            queue.start_async({"input_ids": ids[n], "attention_mask": np.ones_like(ids[n])}, n)
        queue.wait_all()
        return vectors

    queue.set_callback(keep)
    return embed


if __name__ == "__main__":
    engine, task = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
    peers = {"prelims-cli": prelims_cli, "openvino": openvino_bf16}
    work = peers[engine](task) if engine in peers else ours(task, engine)
    start = time.perf_counter()
    result = np.array(work())
    seconds = time.perf_counter() - start
    np.savez(sys.argv[3], vectors=result / np.linalg.norm(result, axis=1, keepdims=True), seconds=seconds)
