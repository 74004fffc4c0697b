"""Options and output that the commands share."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from prelims_action.embedding.recipe import with_full_path
from prelims_action.errors import PrelimsError
from prelims_action.settings.load import load_settings
from prelims_action.settings.schema import Settings, Spec, specs
from prelims_action.site.root import find_site

site_argument = click.argument(
    "site", default=".", type=click.Path(path_type=Path), callback=lambda context, _, path: find_site(path)
)


def setting_options[Command: Callable[..., Any]](*names: str) -> Callable[[Command], Command]:
    """A flag for each of these settings, or for all. None has a default, so that prelims.toml applies."""
    help = "Settings from this file instead of prelims.toml: ours in TOML, or prelims-cli's in YAML."
    options: dict[str, Callable[[Any], Any]] = {"config": click.option("--config", metavar="FILE", help=help)}
    options |= {name: _option(name, spec) for name, spec in specs(Settings).items() if spec.flag is not None}

    def add(command: Command) -> Command:
        for name in reversed(options):
            command = options[name](command) if name in (names or options) else command
        return command

    return add


def _option(name: str, spec: Spec) -> Callable[[Any], Any]:
    flag, default = spec.flag or f"--{name.replace('_', '-')}", getattr(Settings, name)
    if spec.kind is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=spec.help)
    if spec.kind is tuple:
        return click.option(flag, name, multiple=True, help=f"{spec.help} Repeatable.")
    help = f"{spec.help}  [default: {default}]" if default else spec.help
    return click.option(flag, name, type=spec.kind, metavar="|".join(spec.choices) or None, help=help)


def settings_from(site: Path, flags: dict[str, Any]) -> Settings:
    given = {name: value for name, value in flags.items() if value != ()}
    # On a command line a path starts from the working directory; in prelims.toml, from the site.
    return load_settings(site, **with_full_path(given, Path()))


def file_option[Command: Callable[..., Any]](flag: str, help: str) -> Callable[[Command], Command]:
    """An output file, checked before the work starts rather than after it."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path and not path.parent.is_dir():
            raise PrelimsError(
                f"the folder for {flag} does not exist", "Create it first.", file=str(path.parent)
            )
        return path

    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option(flag, type=kind, callback=check, help=help)


report_option = file_option("--report", "Also write the report to this JSON file.")


def write_json(file: Path | None, data: Any) -> None:
    if file:
        file.write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n", "utf-8", "backslashreplace")


def echo_lines(lines: Iterable[str], *, err: bool = False) -> None:
    click.echo("\n".join(lines), err=err)
