"""What the judging page may know and do. Nothing that leaves here names a variant, a stratum or a tag."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from prelims_action.errors import PrelimsError
from prelims_action.evaluation.corpus import Pools
from prelims_action.evaluation.judging.records import Judgments

_EXCERPT_BYTES = 330  # so a dense script gets fewer characters, and about as many lines


class Desk:
    def __init__(self, judgments: Judgments, file: Path, pools: Pools) -> None:
        self._judgments, self._file, self._lock = judgments, file, threading.Lock()
        self._articles = {article.file: article for pool in pools.values() for article in pool}
        # A post may have gone back to being a draft since the tasks were drawn.
        self._open = [
            number
            for number, task in enumerate(judgments.tasks)
            if all(post in self._articles for post in (task.post, *task.shown))
        ]
        if not self._open:
            fix = "Give the site and the --section that it was made with."
            raise PrelimsError("none of its tasks is about posts of this site", fix, file=str(file))

    def progress(self) -> dict[str, int]:
        done = [self._judgments.tasks[number].done for number in self._open]
        return {"done": sum(done), "total": len(done), "next": done.index(False) if False in done else 0}

    def view(self, place: int) -> dict[str, Any]:
        """Candidates go by their places on the page."""
        task = self._judgments.tasks[self._open[place]]
        sides = (task.lists[task.left], task.lists[1 - task.left])
        return {
            "post": self._card(task.post, 2 * _EXCERPT_BYTES),
            "candidates": [self._card(post, _EXCERPT_BYTES) for post in task.shown],
            "sides": [list(map(task.shown.index, side)) for side in sides],
            "related": list(map(task.shown.index, task.related)),
            "done": task.done,
            "progress": self.progress(),
        }

    def answer(self, place: int, related: list[int], done: bool) -> None:
        with self._lock:
            tasks, number = list(self._judgments.tasks), self._open[place]
            shown = tasks[number].shown
            if not set(related) <= set(range(len(shown))):
                raise ValueError("no such candidate")
            tasks[number] = replace(
                tasks[number], related=[shown[n] for n in sorted(set(related))], done=done
            )
            judgments = replace(self._judgments, tasks=tasks)
            judgments.save(self._file)
            self._judgments = judgments  # only now: the page must never show what is not saved

    def _card(self, file: str, size: int) -> dict[str, str]:
        article = self._articles[file]
        prose = " ".join(article.text.split("\n")[bool(article.post.title) :])
        excerpt = prose.encode()[:size].decode(errors="ignore")
        return {"title": article.post.title or "(no title)", "excerpt": excerpt + "…" * (excerpt != prose)}
