"""What a release wrote must open in every later one. Never regenerate the frozen site: add another."""

import shutil

import pytest

from prelims_action.store import table
from prelims_action.store.store import Store
from tests.support import ROOT, Blog


@pytest.mark.parametrize("frozen", sorted((ROOT / "tests/data/stores").iterdir()), ids=lambda path: path.name)
def test_a_released_store_opens_whole(frozen, tmp_path):
    blog = Blog(shutil.copytree(frozen, tmp_path / "site"))
    store = Store(blog.root)
    assert [len(store.vectors[record.vector]) for record in store.records] == [32] * 4
    plan = blog.run()  # the model is not there, so nothing can be embedded again
    assert (plan.posts, plan.changed, plan.warnings) == (4, [], [])
    assert plan.edited_by_hand == ["content/posts/mine.md"]


def test_lines_are_sorted_and_a_large_table_spreads_over_more_files(tmp_path, monkeypatch):
    entries, lines = {key: key.encode() for key in ("b2", "a9", "a1")}, table.Table(tmp_path)
    lines.write(entries)
    assert [line[:2] for line in (tmp_path / "a.txt").read_text().splitlines()] == ["a1", "a9"]
    monkeypatch.setattr(table, "_LARGE_BYTES", 5)
    lines.write(entries)
    assert [file.stem for file in lines.files()] == ["a1", "a9", "b2"]
    assert lines.read(bytes) == (entries, [])


def test_an_entry_saved_after_a_torn_one_is_sound(tmp_path):
    (tmp_path / "a.txt").write_text("a1 0123")
    table.Table(tmp_path).append("a2", b"x")
    assert table.Table(tmp_path).read(bytes) == ({"a2": b"x"}, [(tmp_path / "a.txt", 1)])
