"""Settings come from the caller, then the site's prelims.toml, then the defaults."""

from os import PathLike
from pathlib import Path
from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.settings.prelims_cli import translate
from prelims_action.settings.schema import Control, Settings, checked, specs
from prelims_action.site.config import read_table
from prelims_action.site.values import Table, as_bool, as_texts

FILE = "prelims.toml"


def load_settings(
    site: str | PathLike[str] = ".", *, config: str | PathLike[str] | None = None, **given: Any
) -> Settings:
    """`config` names another file than prelims.toml: ours in TOML, or prelims-cli's in YAML."""
    given = checked({name: value for name, value in given.items() if value is not None}, specs(Settings))
    file = Path(site) / (config or FILE)
    if config and Path(config).is_file() and not file.is_file():
        file = Path(config)
    values: dict[str, Any] = {}
    if config or file.exists():
        try:
            values = _from_file(file)
        except PrelimsError as error:
            raise error.at(file) from None
    # What the caller gives holds in every section.
    values["by_section"] = {
        section: {name: value for name, value in own.items() if name not in given}
        for section, own in values.get("by_section", {}).items()
    }
    return Settings(**(values | given))


def _from_file(file: Path) -> dict[str, Any]:
    table = read_table(file)
    if table.repeated:
        raise PrelimsError(f"{min(table.repeated)} is set twice", "Delete one of them.")
    notes: list[str] = []
    if file.suffix != ".toml":
        table, notes = translate(table)
    sections, posts = _tables(table, "section"), _tables(table, "post")
    known = specs(Settings)
    per_section = {name: spec for name, spec in known.items() if spec.per_section}
    del known["folder"]
    return checked(table, known) | {
        "by_section": {name: checked(own, per_section) for name, own in sections.items()},
        "by_post": {path: Control(**checked(own, specs(Control))) for path, own in posts.items()},
        "notes": tuple(notes),
    }


def _tables(table: Table, name: str) -> dict[str, Table]:
    """Take `[name.x]` out of the table. Any other value stays, to be refused as an unknown setting."""
    value = table.get(name)
    if not isinstance(value, Table) or not all(isinstance(inner, Table) for inner in value.values()):
        return {}
    del table[name]
    return value


def control_from_front_matter(value: Any) -> Control:
    if value is None:
        return Control()
    if not isinstance(value, Table):
        raise PrelimsError("its key 'prelims' is not a set of keys", f"Use: {', '.join(specs(Control))}.")
    lists = [name for name, spec in specs(Control).items() if spec.kind is tuple]
    cast = {name: as_texts(item) if name in lists else as_bool(item) for name, item in value.items()}
    return Control(**checked(cast, specs(Control)))
