"""The measurements. Each part gives its rows one by one, with ours and a peer taken in turn."""

import json
import shutil
import statistics
from dataclasses import dataclass

import numpy as np

from benchmarks.environments import Cost, install, measure
from benchmarks.speed.sites import texts_of
from benchmarks.speed.workshop import HERE, LARGE, LARGEST, MODELS, OURS, PEER, TOOLS
from prelims_action.embedding.recipe import PRESETS
from tests.hub import serve_model
from tests.support import Blog, git


@dataclass(frozen=True)
class Row:
    work: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    remark: str = ""

    @classmethod
    def load(cls, values):
        return cls(**values | {name: Cost(**values[name]) for name in ("ours", "theirs") if values[name]})


@dataclass(frozen=True)
class Embedding:
    cost: Cost
    vectors: np.ndarray
    precision: str


def _row(work, costs, remark=""):
    """`costs` holds those of each tool. Time is their median, and memory their highest."""
    ours, theirs = (
        Cost(statistics.median(cost.seconds for cost in own), max(cost.peak_mb for cost in own))
        if own
        else None
        for own in map(costs.get, TOOLS)
    )
    return Row(work, ours, PEER if theirs else "", theirs, remark)


class Bench:
    def __init__(self, workshop, presets, repeats):
        self.shop, self.presets, self.repeats = workshop, presets, repeats

    def first(self):
        for preset in self.presets:
            costs, cache = {}, _emptied(self.shop.work / "empty-cache")
            for tool in TOOLS:
                site = self.shop.fresh_site(tool, preset)
                costs[tool] = [self.shop.run(tool, site, XDG_CACHE_HOME=cache)]
                (site / "ready").touch()
            yield _row(f"First run, {MODELS[preset]}", costs)

    def everyday(self):
        by_preset = {}
        for preset in self.presets:
            by_preset[preset] = sites = {tool: self.shop.settled_site(tool, preset) for tool in TOOLS}
            yield _row(f"One new post, {MODELS[preset]}", self._new_posts(sites, 3 * self.repeats))
        sites, costs = by_preset[self.presets[0]], {OURS: [], PEER: [], "clone": []}
        Blog(sites[OURS]).commit()
        for _ in range(3 * self.repeats):
            for tool, site in sites.items():
                costs[tool].append(self.shop.run(tool, site))
            scratch = _emptied(self.shop.work / "clone")
            git(scratch, "clone", sites[OURS], "site")
            costs["clone"].append(self.shop.run(OURS, scratch / "site", XDG_CACHE_HOME=scratch / "cache"))
        yield _row("Nothing changed", costs)
        yield _row(
            "Nothing changed, in a fresh clone", costs | {OURS: costs["clone"]}, "the peer keeps its cache"
        )

    def evicted(self):
        preset, costs, sizes = self.presets[0], {}, {}
        sites = {tool: self.shop.settled_site(tool, preset) for tool in TOOLS}
        self.shop.add_post(sites.values())
        with serve_model(self.shop.work / "models" / preset) as hub:
            for tool, site in sites.items():
                scratch = _emptied(self.shop.work / "evicted")
                seconds = install(tool, scratch / "venv", "--no-cache-dir")
                online = {"HF_ENDPOINT": hub.address, "HF_HUB_OFFLINE": 0, "HF_HUB_CACHE": scratch / "hub"}
                online["HF_HUB_ETAG_TIMEOUT"] = 10  # its default; the peer fails on a very long one
                cost = self.shop.run(
                    tool, site, scratch / "venv/bin", XDG_CACHE_HOME=scratch / "cache", **online
                )
                costs[tool], sizes[tool] = (
                    [Cost(seconds + cost.seconds, cost.peak_mb)],
                    _megabytes(scratch / "venv"),
                )
        remark = f"{sizes[OURS]:.0f} MB installed against {sizes[PEER]:.0f} MB"
        yield _row(f"Install, download and one new post, {MODELS[preset]}", costs, remark)

    def large(self):
        sites = {tool: self.shop.large_site(tool, LARGE) for tool in TOOLS}
        yield _row(f"{LARGE:,} posts, one new", self._new_posts(sites, self.repeats, warm_up=[OURS]))

    def largest(self):
        site = self.shop.large_site(OURS, LARGEST)
        yield _row(f"{LARGEST:,} posts, one new", self._new_posts({OURS: site}, 1, warm_up=[OURS]))
        yield _row(f"{LARGEST:,} posts, nothing changed", {OURS: [self.shop.run(OURS, site)]})

    def _new_posts(self, sites, repeats, warm_up=TOOLS):
        """An untimed post comes first, since a new release of ours fills its caches again."""
        self.shop.add_post([sites[tool] for tool in warm_up])
        for tool in warm_up:
            self.shop.run(tool, sites[tool])
        costs = {tool: [] for tool in sites}
        for _ in range(repeats):
            self.shop.add_post(sites.values())
            for tool, site in sites.items():
                costs[tool].append(self.shop.run(tool, site))
        return costs

    def fast(self):
        texts = list(texts_of(self.shop.site))
        for preset in self.presets:
            trials = {hint: self._embed(hint, preset, texts[::40]) for hint in ("THROUGHPUT", "LATENCY")}
            hint = min(trials, key=lambda hint: trials[hint].cost.seconds)
            ours, theirs = (self._embed(engine, preset, texts) for engine in ("fast", hint))
            lowest = (ours.vectors * theirs.vectors).sum(axis=1).min()
            work = f"Embed {len(texts)} posts, {MODELS[preset]}, fast"
            remark = f"hint {hint}; lowest cosine between the two {lowest:.4f}"
            yield Row(work, ours.cost, f"OpenVINO {theirs.precision}", theirs.cost, remark)

    def longest(self):
        """Runic letters take several tokens each, so 8,000 of them fill the model's 8,192."""
        texts = ["".join(chr(0x16A0 + n % 75) for n in range(8000))] * 8
        cost = self._embed("exact", "granite-97m", texts, threads=4).cost
        yield Row("Embed 8 texts of 8,192 tokens on 4 threads, granite-97m", cost)

    def _embed(self, engine, preset, texts, **more):
        work = self.shop.work
        job = {"preset": preset, "pooling": PRESETS[preset].pooling, "folder": str(work / "models" / preset)}
        (work / "job.json").write_text(json.dumps(job | more | {"texts": texts}))
        python = self.shop.program(OURS if engine in ("exact", "fast") else "openvino", "python")
        cost = measure(
            python, HERE / "engines.py", engine, work / "job.json", work / "out.npz", **self.shop.variables
        )
        with np.load(work / "out.npz") as result:
            cost = Cost(float(result["seconds"]), cost.peak_mb)
            return Embedding(cost, result["vectors"], str(result["precision"]))


def _emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _megabytes(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files) / 2**20
