"""Run prelims-cli with made-up vectors, to fill its cache for a site too large to embed. Runs in its environment."""

import numpy as np
from prelims_cli.cli import main
from prelims_cli.embedding.inference import OnnxEmbedder

OnnxEmbedder.embed_all = lambda self, texts: (
    np.random.default_rng(0).normal(0, 384**-0.5, (len(texts), 384)).astype("f")
)
main()
