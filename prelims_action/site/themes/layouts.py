"""The templates of a site and its themes, and which of them Hugo takes for a post."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prelims_action.site.config import Config
from prelims_action.site.content import ancestors
from prelims_action.site.pages import Page
from prelims_action.site.themes.hugo import Hugo
from prelims_action.site.themes.template import Template, TemplateCall
from prelims_action.site.values import Table, as_text


@dataclass(frozen=True)
class Layer:
    """The site, or one of its themes."""

    theme: str  # "" for the site
    folder: Path | None  # None for a theme that is not on disk
    mounts: list[tuple[str, str]]  # source and target


@dataclass(frozen=True)
class Lookup:
    """What decides which template a post gets."""

    folders: tuple[str, ...] = ("posts", "post")
    layout: str = ""

    @classmethod
    def of(cls, page: Page) -> Lookup:
        above = [folder[1:] for folder in ancestors(page.source.page) if folder != "/"]
        folders = above if page.type == page.source.section else [page.type]
        return cls(tuple(folders), as_text(page.values.get("layout")).lower())


def find_layers(config: Config, hugo: Hugo | None) -> list[Layer]:
    """In order of priority. Only Hugo knows where a downloaded module lies."""
    mounts = [(as_text(mount.get("source")), as_text(mount["target"])) for mount in config.mounts("layouts")]
    own = Layer("", config.root, mounts or [(layouts_folder(config).as_posix(), "layouts")])
    if modules := hugo.modules() if hugo else []:
        themes = [
            Layer(each["path"], Path(each["dir"]), [(m["source"], m["target"]) for m in each["mounts"] or ()])
            for each in modules[1:]
        ]
    else:
        themes = [Layer(each.name, each.folder, [("layouts", "layouts")]) for each in config.modules]
    return [own, *themes]


def layouts_folder(config: Config) -> Path:
    mounts = (mount for mount in config.mounts("layouts") if as_text(mount["target"]).strip("/") == "layouts")
    source = next(mounts, Table()).get("source") or config.values.get("layoutdir")
    return config.root / (as_text(source) or "layouts")


class Layouts:
    def __init__(self, layers: list[Layer]) -> None:
        self._templates: dict[str, Template] = {}
        for layer in layers:
            for template in _templates(layer):
                self._templates.setdefault(_name(template.path), template)

    def get(self, path: str) -> Template | None:
        return self._templates.get(_name(path))

    def for_post(self, lookup: Lookup) -> Template | None:
        named = self._nearest(lookup, lookup.layout) if lookup.layout else None
        return named or self._nearest(lookup, "page", "single") or self._nearest(lookup, "all")

    def base(self, post: Template, lookup: Lookup) -> Template | None:
        has_base = post.actions and post.actions[0].keyword == "define"
        return self._nearest(lookup, "single-baseof", "baseof.single", "baseof") if has_base else None

    def for_lists(self) -> list[Template]:
        names = ("index", "home", "list", "section", "taxonomy", "term", "terms")
        return [
            template
            for name, template in self._templates.items()
            if Path(name).name in names and not name.startswith("partials/")
        ]

    def own_hooks(self) -> list[Template]:
        """The site's partials that nothing calls by name. A theme may, by a name that it computes."""
        called = {
            self.get(f"partials/{call.name}") for each in self._templates.values() for call in each.calls
        }
        partials = (each for name, each in self._templates.items() if name.startswith("partials/"))
        return [each for each in partials if not each.theme and each not in called]

    def called(self, call: TemplateCall, lookup: Lookup) -> Template | None:
        return self._nearest(lookup, call.name) if call.is_view else self.get(f"partials/{call.name}")

    def reached(self, starts: list[Template], lookup: Lookup) -> dict[Template, list[TemplateCall]]:
        """Those templates and all that they call, each with the shortest chain of calls to it."""
        chains: dict[Template, list[TemplateCall]] = {template: [] for template in starts}
        pending = list(chains)
        for template in pending:
            for call in template.calls:
                if (called := self.called(call, lookup)) and called not in chains:
                    chains[called] = [*chains[template], call]
                    pending.append(called)
        return chains

    def _nearest(self, lookup: Lookup, *names: str) -> Template | None:
        paths = (f"{folder}/{name}" for folder in (*lookup.folders, "_default") for name in names)
        return next(filter(None, map(self.get, paths)), None)


def _templates(layer: Layer) -> Iterator[Template]:
    for source, target in layer.mounts:
        component, _, below = target.replace("\\", "/").strip("/").partition("/")
        if layer.folder and component == "layouts":
            top = layer.folder / source
            for file in filter(Path.is_file, [top, *sorted(top.rglob("*.html"))]):
                yield Template(file, (below / file.relative_to(top)).as_posix(), layer.theme)


def _name(path: str) -> str:
    """One name for a template, whether its folders are those from before Hugo 0.146 or from after."""
    return re.sub(r"^_default/|^_(?=partials/)|\.html$", "", path.lower())
