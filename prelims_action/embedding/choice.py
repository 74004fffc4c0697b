"""From what the user asked for, and what the store was made with, to one recipe."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from prelims_action.embedding.recipe import DEFAULT_MODEL, MAX_TOKENS, PRESETS, Recipe
from prelims_action.embedding.sources import Source, companions, is_folder, open_source, read_json
from prelims_action.errors import PrelimsError, suggest
from prelims_action.progress import Progress

_USUAL_FILES = ("onnx/model.onnx", "model.onnx")
_POOLING_NAMES = {
    "mean_tokens": "mean",
    "mean": "mean",
    "cls_token": "cls",
    "cls": "cls",
    "max_tokens": "max",
    "max": "max",
    "lasttoken": "last",
}
# These number their positions from the padding id plus one.
_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert", "mpnet")


@dataclass(frozen=True)
class Wish:
    """The parts of a recipe that the user gave. None leaves a part as it is."""

    model: str | None = None
    revision: str | None = None
    file: str | None = None
    pooling: str | None = None
    prefix: str | None = None
    max_chars: int | None = None
    precision: str | None = None


def choose_recipe(
    wish: Wish, stored: Recipe | None, site: Path, progress: Progress, *, refresh: bool = False
) -> Recipe:
    """A site keeps its recipe until told otherwise. `refresh` lets the revision move on."""
    model = _full_name(wish.model, site) if wish.model else (stored or PRESETS[DEFAULT_MODEL]).model
    preset = next((preset for preset in PRESETS.values() if preset.model == model), None)
    recipe = stored if stored and stored.model == model else preset
    if recipe and refresh and preset:
        recipe = replace(recipe, revision=preset.revision)
    if (
        recipe is None
        or (wish.file or recipe.file) != recipe.file
        or not recipe.revision.startswith(wish.revision or "")
        or (refresh and not preset)
        or (is_folder(model) and (site / model).is_dir())
    ):
        revision = wish.revision or (recipe.revision if recipe and not refresh else None)
        recipe = _inspect(model, open_source(model, revision, site, progress), wish, recipe)
    given: dict[str, Any] = {"pooling": wish.pooling, "prefix": wish.prefix, "max_chars": wish.max_chars}
    if refresh and recipe.fast_refused:
        recipe = replace(recipe, precision="fast", fast_refused=False)
    if wish.precision == "exact" or not recipe.fast_refused:
        given |= {"precision": wish.precision, "fast_refused": False}
    return replace(recipe, **{name: value for name, value in given.items() if value is not None})


def _full_name(model: str, site: Path) -> str:
    if model in PRESETS:
        return PRESETS[model].model
    folder = (site / model).resolve()
    if folder.is_dir() or is_folder(model):
        return f"./{folder.relative_to(site).as_posix()}" if folder.is_relative_to(site) else str(folder)
    if model.count("/") != 1:
        raise PrelimsError(
            f"the model {model!r} is not a preset, a folder or a hub repository (owner/name)",
            suggest(model, PRESETS),
        )
    return model


def _inspect(model: str, source: Source, wish: Wish, known: Recipe | None) -> Recipe:
    names = source.names()
    config = read_json(source, "config.json") if "config.json" in names else {}
    file = wish.file or (known.file if known else _weights_file(model, names, config))
    if file not in names:
        weights = [name for name in names if name.endswith((".onnx", ".safetensors"))]
        raise PrelimsError(f"the model {model} has no file {file}", suggest(file, weights))
    pooling = wish.pooling or (known.pooling if known else _pooling(model, source))
    if pooling != "graph":
        _refuse_further_layers(model, source)
    return replace(
        known or Recipe(model, "", file, pooling),
        revision=source.revision(file),
        file=file,
        companions=tuple(companions(file, names)),
        max_tokens=_position_limit(source, config),
    )


def _weights_file(model: str, names: list[str], config: dict[str, Any]) -> str:
    usual = [name for name in _USUAL_FILES if name in names]
    if config.get("model_type") == "modernbert" and "model.safetensors" in names:
        usual.append("model.safetensors")
    candidates = usual[:1] or [name for name in names if name.endswith(".onnx")]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise PrelimsError(
            f"the model {model} has several ONNX files",
            f"Give --model-file, one of: {', '.join(candidates)}.",
        )
    raise PrelimsError(
        f"the model {model} has no ONNX file" if names else f"there is no model at {model}",
        "Give a hub repository or a folder with an ONNX export, or a preset such as --model granite-97m.",
    )


def _pooling(model: str, source: Source) -> str:
    name = "1_Pooling/config.json"
    config = read_json(source, name) if name in source.names() else {}
    modes = [key.removeprefix("pooling_mode_") for key, on in config.items() if on and "pooling_mode_" in key]
    modes = config.get("pooling_mode") or modes
    modes = [modes] if isinstance(modes, str) else modes
    if len(modes) != 1 or modes[0] not in _POOLING_NAMES:
        raise PrelimsError(
            f"the model {model} has no {name} that names a pooling we know, and we never guess one",
            "Read its model card, and give --pooling mean or --pooling cls.",
        )
    return _POOLING_NAMES[modes[0]]


def _refuse_further_layers(model: str, source: Source) -> None:
    modules = read_json(source, "modules.json") if "modules.json" in source.names() else []
    for kind in (module["type"].rpartition(".")[2] for module in modules):
        if kind not in ("Transformer", "Pooling", "Normalize"):
            raise PrelimsError(
                f"the model {model} has a {kind} layer, which pooling its token states would leave out",
                "Give --pooling graph if its ONNX file holds that layer, or choose another model.",
            )


def _position_limit(source: Source, config: dict[str, Any]) -> int:
    limits = [MAX_TOKENS]
    if positions := config.get("max_position_embeddings"):
        offset = config.get("pad_token_id", 1) + 1 if config.get("model_type") in _OFFSET_POSITIONS else 0
        limits.append(positions - offset)
    for name, key in (
        ("sentence_bert_config.json", "max_seq_length"),
        ("tokenizer_config.json", "model_max_length"),
    ):
        if name in source.names():
            limits.append(read_json(source, name).get(key) or MAX_TOKENS)
    return int(min(limits))
