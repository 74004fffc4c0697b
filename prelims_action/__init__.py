"""Related posts for Hugo blogs. docs/api.md describes these names."""

from prelims_action.errors import PrelimsError
from prelims_action.pipeline.plan import Plan, Related
from prelims_action.pipeline.run import Result, run
from prelims_action.settings.load import load_settings
from prelims_action.settings.schema import Settings

__all__ = ["Plan", "PrelimsError", "Related", "Result", "Settings", "load_settings", "run"]
