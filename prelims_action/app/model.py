"""`prelims-action model`."""

import importlib

import click


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["check", "bench"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return importlib.import_module(f"{__name__}_{cmd_name}").command if known else None


@click.group("model", cls=_Subcommands)
def command() -> None:
    """Check an embedding model, or compare several across languages."""
