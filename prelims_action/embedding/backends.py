"""The encoder for a recipe. Each is imported only when it is used."""

from collections.abc import Callable

from prelims_action.embedding.encoder import Encoder
from prelims_action.embedding.model import Model
from prelims_action.progress import Progress


def open_encoder(model: Model, progress: Progress, note: Callable[[str], object]) -> Encoder:
    """`note` is given anything that the user should know of how the model runs."""
    if model.recipe.hosted:
        from prelims_action.embedding.hosted_encoder import HostedEncoder

        return HostedEncoder(model.recipe, progress)
    if model.recipe.backend == "st":
        from prelims_action.embedding.torch_encoder import TorchEncoder

        return TorchEncoder(model, progress)
    from prelims_action.embedding.onnx_encoder import OnnxEncoder

    return OnnxEncoder(model, progress, note)
