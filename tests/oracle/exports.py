"""Export ModernBERTs with torch, laid out as their publishers lay them out.

Runs in an environment with torch and transformers:

    python tests/oracle/exports.py FOLDER

writes the small bekko-shaped models that the tests use. tests/data/models holds one such run.
"""

import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import ModernBertConfig, ModernBertModel

EXAMPLE = Path(__file__).parents[2] / "examples" / "blog" / "content"
LENGTHS = (2, 33, 64, 65, 129, 193, 700)


def bekko_shaped(*, layers=13, width=384, heads=6, intermediate=1152, vocabulary=256_000):
    """bekko-a25m's published shape by default. The weights are random, and large enough to matter."""
    rope = {"rope_type": "default", "rope_theta": 160_000.0}
    config = ModernBertConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        intermediate_size=intermediate,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        rope_parameters={"full_attention": rope, "sliding_attention": rope},
        **dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 0),
    )
    torch.manual_seed(0)
    model = ModernBertModel(config).eval()
    for name, weight in model.named_parameters():
        if weight.ndim == 1:
            weight.data.uniform_(0.5, 1.5)
        else:
            weight.data.normal_(0, 1 if "tok_embeddings" in name else weight.shape[1] ** -0.5)
    return model


class TokenStates(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, attention_mask):
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def export(model, file, *, dynamo=False, opset=18):
    file.parent.mkdir(parents=True, exist_ok=True)
    ids = torch.randint(3, 200, (2, 300))
    mask = torch.ones_like(ids)
    mask[1, 250:] = 0
    names = ["input_ids", "attention_mask"]
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    torch.onnx.export(
        TokenStates(model).eval(),
        (ids, mask),
        file,
        input_names=names,
        output_names=["last_hidden_state"],
        opset_version=opset,
        dynamo=dynamo,
        external_data=False,
        **({"dynamic_shapes": axes} if dynamo else {"dynamic_axes": axes}),
    )


def quantize_table(file, *, external=False):
    """Store the token table as bekko does: int8, with a float scale for each row."""
    model = onnx.load(file)
    graph = model.graph
    table = next(tensor for tensor in graph.initializer if "tok_embeddings" in tensor.name)
    position, lookup = next((n, node) for n, node in enumerate(graph.node) if table.name in node.input)
    values = numpy_helper.to_array(table)
    scale = np.abs(values).max(axis=1, keepdims=True) / 127
    names = ("embeddings.tok_embeddings.weight", "static_small_embeddings.rowwise_scale")
    table.CopyFrom(numpy_helper.from_array(np.round(values / scale).astype(np.int8), names[0]))
    graph.initializer.append(numpy_helper.from_array(scale, names[1]))
    steps = [
        helper.make_node("Gather", [names[0], lookup.input[1]], ["rows"]),
        helper.make_node("Gather", [names[1], lookup.input[1]], ["row_scales"]),
        helper.make_node("Cast", ["rows"], ["float_rows"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", ["float_rows", "row_scales"], [lookup.output[0]]),
    ]
    del graph.node[position], graph.value_info[:]
    for step in reversed(steps):
        graph.node.insert(position, step)
    for node in graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of the exporting machine
    onnx.save(model, file, save_as_external_data=external, location=f"{file.name}_data")


def small_tokenizer():
    """BPE over "▁"-joined words with byte fallback, the kind that bekko has."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    special = ["<pad>", "<bos>", "<eos>", "<unk>", *(f"<0x{n:02X}>" for n in range(256))]
    trainer = trainers.BpeTrainer(vocab_size=1000, special_tokens=special, limit_alphabet=150)
    tokenizer.train([str(path) for path in sorted(EXAMPLE.rglob("*.md"))], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<bos> $A <eos>", special_tokens=[("<bos>", 1), ("<eos>", 2)]
    )
    return tokenizer


def main(folder):
    # Six layers: two global ones, each followed by two local ones.
    model = bekko_shaped(layers=6, width=32, heads=2, intermediate=24, vocabulary=1000)
    model.save_pretrained(folder)
    small_tokenizer().save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "1_Pooling").mkdir(exist_ok=True)
    (folder / "1_Pooling" / "config.json").write_text(json.dumps({"pooling_mode_mean_tokens": True}))
    for name, options in {"model": {}, "dynamo": {"dynamo": True}, "opset14": {"opset": 14}}.items():
        file = folder / "onnx" / f"{name}.onnx"
        file.with_name(f"{file.name}_data").unlink(missing_ok=True)
        export(model, file, **options)
        quantize_table(file, external=name == "dynamo")
    reference = {}
    for length in LENGTHS:
        ids = torch.randint(0, 1000, (1, length))
        with torch.no_grad():
            states = model(ids).last_hidden_state[0].numpy()
        reference |= {
            f"ids{length}": ids[0].numpy(),
            f"cls{length}": states[0],
            f"mean{length}": states.mean(0),
        }
    np.savez(folder / "reference.npz", **reference)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
