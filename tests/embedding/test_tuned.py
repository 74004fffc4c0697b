"""Our graph against torch and against the publisher's graph, on real exports of a small bekko-shaped model."""

import json

import numpy as np
import onnx
import pytest

from prelims_action.embedding import onnx_encoder
from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.choice import RecipeRequest, choose_recipe
from prelims_action.embedding.encoder import unit
from prelims_action.embedding.model import Model
from prelims_action.embedding.modernbert import graph, verdict
from prelims_action.embedding.modernbert.architecture import Architecture
from prelims_action.embedding.modernbert.network import TunedNetwork
from prelims_action.embedding.modernbert.weights import Weights, locate_in_safetensors
from prelims_action.embedding.onnx_encoder import POOL
from prelims_action.embedding.publisher_graph import PublisherNetwork
from prelims_action.errors import PrelimsError
from prelims_action.parallel import usable_cpus
from prelims_action.progress import silent
from tests.support import TINY_MODEL

TEXTS = ["Tea", "パンを焼く。" * 9, "A long ride to the sea. " * 60, "Salz", "Bread and butter"]
CONFIG = json.loads((TINY_MODEL / "config.json").read_text())


def encode(folder, texts=TEXTS, **wish):
    model = Model(choose_recipe(RecipeRequest(str(folder), **wish), None, folder, silent), folder, silent)
    notes = []
    vectors = dict(open_encoder(model, silent, notes.append).encode(texts))
    return np.stack([vectors[n] for n in range(len(texts))]), notes, model


def publishers(model):
    network = PublisherNetwork(model.fetch_weights(), model.recipe.pooling, 1)
    return np.stack([unit(POOL[model.recipe.pooling](network(model.ids(text)))) for text in TEXTS])


def configure(folder, **changes):
    (folder / "config.json").write_text(json.dumps(CONFIG | changes))


@pytest.mark.parametrize("chunk", [graph._CHUNK, 50, 7])
@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_safetensors_give_torchs_vectors_at_every_edge(pooling, chunk, monkeypatch):
    monkeypatch.setattr(graph, "_CHUNK", chunk)
    reference, architecture = np.load(TINY_MODEL / "reference.npz"), Architecture.from_config(CONFIG)
    weights = Weights(TINY_MODEL, locate_in_safetensors(TINY_MODEL, "model.safetensors", architecture))
    network = TunedNetwork(architecture, weights, pooling, 1)
    for length in (2, 33, 64, 65, 129, 193, 700):
        ours = POOL[pooling](network(reference[f"ids{length}"]))
        np.testing.assert_allclose(ours, reference[f"{pooling}{length}"], atol=1e-4)


@pytest.mark.parametrize("pooling", ["mean", "cls"])
@pytest.mark.parametrize("export", ["model", "dynamo", "opset14"])
def test_each_exporters_file_runs_on_our_graph(export, pooling):
    vectors, notes, model = encode(TINY_MODEL, model_file=f"onnx/{export}.onnx", pooling=pooling)
    assert notes == []
    np.testing.assert_allclose(vectors, publishers(model), atol=1e-5)


def test_the_older_keys_of_the_configuration_mean_the_same():
    flat = {key: value for key, value in CONFIG.items() if key not in ("rope_parameters", "layer_types")}
    flat |= {"global_rope_theta": 160000, "local_rope_theta": 160000, "global_attn_every_n_layers": 3}
    assert Architecture.from_config(flat) == Architecture.from_config(CONFIG)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"local_attention": 126}, "differs"),
        ({"hidden_activation": "silu"}, "differs"),
        ({"rope_parameters": {"rope_theta": 10000}}, "differs"),
        ({"rope_parameters": {"rope_type": "yarn"}}, "scaled by yarn"),
        ({"intermediate_size": 48}, "another shape"),
        ({"num_attention_heads": 5}, "our graph failed"),
        ({"mlp_bias": True}, "mlp_bias"),
    ],
)
def test_a_model_that_is_not_what_we_take_it_for_runs_on_its_own_graph(model, changes, reason):
    configure(model, **changes)
    vectors, (note,), opened = encode(model)
    assert "publisher's graph" in note
    assert reason in note
    np.testing.assert_allclose(vectors, publishers(opened), atol=1e-6)


def test_an_unrecognised_graph_runs_as_it_is(model):
    exported = onnx.load(model / "onnx/model.onnx")
    graph = exported.graph
    graph.node[-1].output[0] = "inner"
    graph.initializer.append(onnx.numpy_helper.from_array(np.eye(32, dtype=np.float32)[::-1], "mirror"))
    graph.node.append(onnx.helper.make_node("MatMul", ["inner", "mirror"], ["last_hidden_state"]))
    onnx.save(exported, model / "onnx/model.onnx")
    vectors, (note,), _ = encode(model)
    assert "where we expect" in note
    np.testing.assert_allclose(vectors, encode(TINY_MODEL)[0][:, ::-1], atol=1e-5)


def test_the_check_is_made_once_for_each_model(model, monkeypatch):
    opened = []
    monkeypatch.setattr(
        verdict, "PublisherNetwork", lambda *args: opened.append(args) or PublisherNetwork(*args)
    )
    assert (encode(model)[0] == encode(model)[0]).all()
    assert len(opened) == 1
    configure(model, local_attention=126)
    assert encode(model)[1] == encode(model)[1] != []
    assert len(opened) == 2


@pytest.mark.parametrize("cpus", [1, 2, 4])
def test_a_vector_depends_on_neither_threads_nor_company(monkeypatch, cpus):
    alone = np.concatenate([encode(TINY_MODEL, [text])[0] for text in TEXTS])
    monkeypatch.setattr(onnx_encoder, "usable_cpus", lambda: cpus)
    assert (encode(TINY_MODEL)[0] == alone).all()


@pytest.mark.parametrize(("quota", "cpus"), [("max 100000", 8), ("150000 100000", 2), ("50000 100000", 1)])
def test_threads_follow_a_containers_quota(tmp_path, monkeypatch, quota, cpus):
    monkeypatch.setattr("os.process_cpu_count", lambda: 8)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cpus(tmp_path / "cpu.max") == cpus


@pytest.mark.parametrize("file", ["onnx/model.onnx", "model.safetensors", "tokenizer.json"])
def test_a_file_cut_short_is_named(model, file):
    (model / file).write_bytes((model / file).read_bytes()[:20_000])
    with pytest.raises(PrelimsError, match=f"{file}: this model file cannot be read"):
        encode(model, model_file=None if file == "tokenizer.json" else file)
