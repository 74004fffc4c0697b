"""The shape of a ModernBERT, read from its config.json."""

from dataclasses import dataclass
from typing import Any


class UnsupportedError(Exception):
    """Our graph cannot run this model. The message says why."""


@dataclass(frozen=True)
class Architecture:
    width: int
    heads: int
    intermediate: int
    activation: str
    epsilon: float
    reach: int  # a local layer sees this many tokens on each side
    is_global: tuple[bool, ...]  # for each layer
    global_theta: float
    local_theta: float

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Architecture:
        """Read the keys of transformers 4 or 5. The defaults are that library's."""
        if biased := [key for key in ("attention_bias", "mlp_bias", "norm_bias") if config.get(key)]:
            raise UnsupportedError(f"it sets {biased[0]}")
        activation = config.get("hidden_activation", "gelu")
        if activation not in ("gelu", "silu"):
            raise UnsupportedError(f"its activation is {activation}")
        try:
            every = config.get("global_attn_every_n_layers", 3)
            is_global = [kind == "full_attention" for kind in config.get("layer_types") or ()]
            return cls(
                width=config["hidden_size"],
                heads=config["num_attention_heads"],
                intermediate=config["intermediate_size"],
                activation=activation,
                epsilon=config.get("norm_eps", 1e-5),
                reach=config.get("local_attention", 128) // 2,
                is_global=tuple(is_global or (n % every == 0 for n in range(config["num_hidden_layers"]))),
                global_theta=_theta(config, "full_attention", config.get("global_rope_theta", 160_000)),
                local_theta=_theta(config, "sliding_attention", config.get("local_rope_theta", 10_000)),
            )
        except (KeyError, TypeError) as error:
            raise UnsupportedError(f"its config.json lacks a value we need ({error})") from error

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        """Every weight but the token table, named as in transformers, in the order of use."""
        width = self.width
        shapes: dict[str, tuple[int, ...]] = {"embeddings.norm": (width,)}
        for n in range(len(self.is_global)):
            if n > 0:
                shapes[f"layers.{n}.attn_norm"] = (width,)
            shapes[f"layers.{n}.attn.Wqkv"] = (3 * width, width)
            shapes[f"layers.{n}.attn.Wo"] = (width, width)
            shapes[f"layers.{n}.mlp_norm"] = (width,)
            shapes[f"layers.{n}.mlp.Wi"] = (2 * self.intermediate, width)
            shapes[f"layers.{n}.mlp.Wo"] = (width, self.intermediate)
        return shapes | {"final_norm": (width,)}


def _theta(config: dict[str, Any], layer_type: str, flat: float) -> float:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    rope = rope.get(layer_type, rope)
    if (kind := rope.get("rope_type", rope.get("type", "default"))) != "default":
        raise UnsupportedError(f"its positions are scaled by {kind}")
    return float(rope.get("rope_theta", flat))
