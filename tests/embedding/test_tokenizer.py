import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from prelims_action.embedding import tokenizer
from prelims_action.embedding.choice import RecipeRequest, choose_recipe
from prelims_action.embedding.model import Model
from prelims_action.embedding.recipe import PRESETS
from prelims_action.embedding.tokenizer import Tokenizer
from prelims_action.files import cache_folder
from prelims_action.progress import silent
from tests.support import EXAMPLE, TINY_MODEL

POSTS = [path.read_text("utf-8") for path in sorted(EXAMPLE.rglob("*.md"))]
WORDS = sorted({word for post in POSTS for word in post.split()})
ODD = ["<bos>", "<unk>", "<|return|>", "<0x41>", "\0", " " * 40, "=" * 70, "\n\n", "ᚠ", "👩‍👩‍👧", "▁", "Ġ"]


def with_parts_and_without(file, texts, monkeypatch):
    found = []
    for budget in (10**12, 0):
        monkeypatch.setattr(tokenizer, "_PARTS_BUDGET", budget)
        opened = Tokenizer(file)
        opened.expect(texts[1::2])  # these share a part, and the others get one each
        found.append([opened.for_model(text, 8192).tolist() for text in texts])
    return found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS) | st.sampled_from(ODD) | st.text(max_size=4)).map("".join))
@example("")
def test_a_part_of_the_vocabulary_gives_the_ids_of_the_whole(monkeypatch, text):
    parts, whole = with_parts_and_without(TINY_MODEL / "tokenizer.json", [text], monkeypatch)
    assert parts == whole
    assert (whole[0][0], whole[0][-1]) == (1, 2)


def test_so_it_does_for_a_real_vocabulary_with_added_tokens(granite, monkeypatch):
    file = Model(PRESETS[granite], EXAMPLE, silent).source.fetch("tokenizer.json")
    parts, whole = with_parts_and_without(file, [*POSTS, *ODD], monkeypatch)
    assert parts == whole
    assert whole[len(POSTS) + 2] == [179934, 179938, 179938]


@pytest.mark.parametrize("change", ["merges as strings", "a gap in the ids", "an added token"])
def test_and_for_other_ways_to_write_the_file(model, monkeypatch, change):
    file = model / "tokenizer.json"
    data = json.loads(file.read_bytes())
    if change == "merges as strings":
        data["model"]["merges"] = [" ".join(pair) for pair in data["model"]["merges"]]
    elif change == "a gap in the ids":
        data["model"]["vocab"]["ᚠ"] = 1005
    else:
        data["added_tokens"].append(data["added_tokens"][0] | {"id": 1000, "content": "ᚠ"})
    file.write_text(json.dumps(data))
    parts, whole = with_parts_and_without(file, [*POSTS[:3], *ODD], monkeypatch)
    assert parts == whole


@pytest.mark.parametrize(("copies", "loads"), [(1, ["str"]), (400, ["Path"])])
def test_expected_texts_load_one_part_or_else_the_whole(monkeypatch, copies, loads):
    recipe = choose_recipe(RecipeRequest(str(TINY_MODEL), prefix="q: "), None, EXAMPLE, silent)
    model, seen, load = Model(recipe, EXAMPLE, silent), [], tokenizer._load
    model.expect([])
    monkeypatch.setattr(
        tokenizer, "_load", lambda own: seen.append("str" if isinstance(own, str) else "Path") or load(own)
    )
    texts = [f"{n} {' '.join(WORDS[n : n + 9])} " * copies for n in range(40)]
    model.expect(texts)
    assert all(len(model.ids(text)) > 9 for text in texts)
    assert seen == loads


def test_a_damaged_cache_is_made_again():
    expected = Tokenizer(TINY_MODEL / "tokenizer.json").plain(POSTS[0]).tolist()
    (file,) = (cache_folder() / "models").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-1], whole[:900] + bytes(900) + whole[1800:]):
        file.write_bytes(damaged)
        assert Tokenizer(TINY_MODEL / "tokenizer.json").plain(POSTS[0]).tolist() == expected
        assert file.read_bytes() == whole


def test_one_new_post_needs_neither_onnx_nor_the_whole_vocabulary(example):
    script = """import sys, prelims_action
from prelims_action.embedding.tokenizer import Tokenizer
if sys.argv[2] == "warm":
    sys.modules["onnx"] = Tokenizer._whole = None
print(prelims_action.run(sys.argv[1]).plan.embedded)"""
    printed = []
    for state in ("cold", "warm"):
        example.write(f"content/posts/{state}.md", f"---\ntitle: {state}\n---\nA {state} kettle.\n")
        printed.append(
            subprocess.check_output([sys.executable, "-c", script, example.root, state], text=True)
        )
    assert printed == ["34\n", "1\n"]
