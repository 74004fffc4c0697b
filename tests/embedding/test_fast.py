from dataclasses import replace

import numpy as np
import pytest

from prelims_action.embedding import onnx_encoder, runtime
from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.model import Model
from prelims_action.embedding.modernbert import linear
from prelims_action.embedding.modernbert.nodes import Nodes
from prelims_action.embedding.recipe import PRESETS
from prelims_action.progress import silent
from tests.embedding.test_publisher_graph import bert_like
from tests.embedding.test_tuned import TEXTS, encode
from tests.support import DATA, EXAMPLE, TINY_MODEL


def test_real_weights_do_not_collapse(granite):
    reference = np.load(DATA / "granite-97m.npz")
    model = Model(replace(PRESETS[granite], precision="fast"), EXAMPLE, silent)
    for n, vector in open_encoder(model, silent, print).encode(reference["texts"].tolist()):
        assert 0.999 <= vector @ reference["vectors"][n] / np.linalg.norm(reference["vectors"][n]) < 0.999999


@pytest.mark.parametrize("width", [2, 7, 64, 385, 1536])
def test_the_largest_products_do_not_saturate(width):
    """The sums can only be wrong on x86 without VNNI. The bound on neighbours is checked on every CPU."""
    dice = np.random.default_rng(width)
    weight = np.vstack([np.ones(width), -np.ones(width), *dice.normal(size=(30, width))]).astype(np.float32)
    rounded, steps = linear.in_int8(weight)
    assert (abs(rounded * steps[:, None] - weight) <= 0.501 * steps[:, None]).all()
    wide = rounded.astype(int)
    assert abs(wide[:, : width - 1 : 2] + wide[:, 1::2]).max() <= 128
    levels = np.vstack([np.full(width, 255), 255 * (wide > 0), 255 * (wide < 0)]).astype(np.uint8)
    nodes, feed = Nodes(), {"levels": levels}
    one = nodes.constant(np.float32(1))
    sums = nodes.add("MatMulIntegerToFloat", "levels", nodes.constant(rounded.T), one, one)
    session = runtime.open_session(nodes.serialize(feed, sums), runtime.session_options(1))
    assert (session.run(None, feed)[0] == (levels @ wide.T).astype(np.float32)).all()


def test_a_fast_vector_depends_on_neither_threads_nor_company():
    alone = np.concatenate([encode(TINY_MODEL, [text], precision="fast")[0] for text in TEXTS])
    assert (encode(TINY_MODEL, precision="fast")[0] == alone).all()


def test_a_failed_check_means_exact_until_reembed(blog, monkeypatch):
    blog.fill(1).configure('precision = "fast"')
    with monkeypatch.context() as strict:
        strict.setattr(onnx_encoder, "LOWEST_FAST_COSINE", 1.0)
        plan = blog.run()
    assert (plan.embedded, plan.recipes["posts"].precision) == (3, "exact")
    assert "Exact precision is kept until --reembed" in plan.notes[0]
    plan = blog.post("posts/new").run()
    assert (plan.embedded, plan.recipes["posts"].precision) == (1, "exact")
    assert blog.run(reembed=True).recipes["posts"].precision == "fast"


def test_another_architecture_runs_exact_and_says_so(blog, model):
    plan = blog.fill(1).run(model=str(bert_like(model)), precision="fast")
    assert plan.recipes["posts"].precision == "exact"
    assert "our own ModernBERT graph" in plan.notes[0]
