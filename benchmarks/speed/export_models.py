"""Stock exports for the peers, as a hub would serve them. Runs in the torch environment."""

import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel

from tests.oracle.exports import bekko_shaped, export, quantize_table
from tests.oracle.granite import MODEL, REVISION

granite, bekko = (Path(sys.argv[1]) / name for name in ("granite-97m", "bekko-a25m"))
export(AutoModel.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32), granite / "onnx/model.onnx")
for name in ("config.json", "tokenizer.json", "model.safetensors"):
    shutil.copy(hf_hub_download(MODEL, name, revision=REVISION), granite / name)

# bekko's shape with random weights and granite's tokenizer: only its times mean anything.
model = bekko_shaped()
export(model, bekko / "onnx/model.onnx")
quantize_table(bekko / "onnx/model.onnx")
model.config.save_pretrained(bekko)
shutil.copy(granite / "tokenizer.json", bekko)
