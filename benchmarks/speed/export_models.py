"""Stock exports for the peers, as a hub would serve them. Runs in the torch environment."""

import shutil
import sys
from pathlib import Path

import openvino
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel

from prelims_action.embedding.sources import limit_hub_timeouts
from tests.oracle.exports import TokenStates, bekko_shaped, export, quantize_table
from tests.oracle.granite import MODEL, REVISION


def convert(model, folder):
    """From torch, OpenVINO makes attention one operation. From the ONNX file it does not, and is slower."""
    ids = torch.randint(3, 200, (1, 300))
    example = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    shapes = {name: {1: torch.export.Dim.DYNAMIC} for name in example}
    program = torch.export.export(TokenStates(model).eval(), (), example, dynamic_shapes=shapes)
    converted = openvino.convert_model(program, input=[[1, -1]] * 2)
    assert any(node.get_type_name() == "ScaledDotProductAttention" for node in converted.get_ops())
    openvino.save_model(converted, folder / "openvino.xml", compress_to_fp16=False)


limit_hub_timeouts()
granite, bekko = (Path(sys.argv[1]) / name for name in ("granite-97m", "bekko-a25m"))
model = AutoModel.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32)
export(model, granite / "onnx/model.onnx")
convert(model, granite)
for name in ("config.json", "tokenizer.json", "model.safetensors"):
    shutil.copy(hf_hub_download(MODEL, name, revision=REVISION), granite / name)

# bekko's shape with random weights and granite's tokenizer: only its times mean anything.
model = bekko_shaped()
export(model, bekko / "onnx/model.onnx")
quantize_table(bekko / "onnx/model.onnx")
convert(model, bekko)
model.config.save_pretrained(bekko)
shutil.copy(granite / "tokenizer.json", bekko)
