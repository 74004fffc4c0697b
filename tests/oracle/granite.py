"""granite-97m's vectors as transformers makes them, at lengths around each edge of our graph.

Runs in an environment with torch, transformers and this project:

    python tests/oracle/granite.py FILE.npz

tests/data/granite-97m.npz holds one such run.
"""

import sys

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from prelims_action.embedding.sources import limit_hub_timeouts

MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
LENGTHS = (2, 64, 65, 129, 193, 3200)
SENTENCES = [
    "The dough rose overnight in a cold kitchen.",
    "チェーンに油を差すと、変速が静かになった。",
    "Die Tomaten auf dem Balkon brauchen im Juli täglich Wasser.",
    "Резервная копия пишется каждую ночь.",
    "It cost $5, or 4,60 € 🙂",
]


def text_of(length, tokenizer):
    """A text of exactly that many tokens, special ones included."""
    whole = " ".join(f"{SENTENCES[n * n % 7 % 5]} {n}" for n in range(length // 5))
    ends = [end for _, end in tokenizer(whole, return_offsets_mapping=True)["offset_mapping"]]
    texts = (whole[:end] for end in [0, *ends[max(length - 4, 0) : length + 2]])
    return next(text for text in texts if len(tokenizer(text)["input_ids"]) == length)


def main(file):
    limit_hub_timeouts()
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModel.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32).eval()
    texts = [text_of(length, tokenizer) for length in LENGTHS]
    with torch.no_grad():
        vectors = [
            model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0, 0].numpy() for text in texts
        ]
    np.savez_compressed(file, texts=texts, lengths=LENGTHS, vectors=vectors)


if __name__ == "__main__":
    main(sys.argv[1])
