import numpy as np

from prelims_action.embedding.backends import open_encoder
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import PRESETS
from prelims_action.progress import silent
from tests.support import DATA, EXAMPLE


def test_our_vectors_are_those_of_transformers(granite):
    reference = np.load(DATA / "granite-97m.npz")
    texts, model = reference["texts"].tolist(), Model(PRESETS[granite], EXAMPLE, silent)
    assert [len(model.ids(text)) for text in texts] == [2, 64, 65, 129, 193, 3200]
    vectors = dict(open_encoder(model, silent, print).encode(texts))
    for n, expected in enumerate(reference["vectors"]):
        assert vectors[n] @ expected / np.linalg.norm(expected) >= 0.99999
