"""A model's folder, and our cache of it, as they change or break under a site."""

import json
import os
import pwd
import shutil

import pytest

from prelims_action import PrelimsError
from prelims_action.embedding.derived import remembered
from prelims_action.files import cache_folder


def pooling(blog, **given):
    return blog.run(**given).recipes["posts"].pooling


def test_other_weights_in_the_same_folder_bring_their_own_pooling(blog, model):
    assert pooling(blog.fill(), model=str(model), pooling="max") == "max"
    assert pooling(blog, model=str(model), reembed=True) == "max"
    shutil.copy(model / "onnx/opset14.onnx", model / "onnx/model.onnx")
    (model / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert pooling(blog, model=str(model)) == "cls"


@pytest.mark.parametrize("content", [None, [1], 7])
@pytest.mark.parametrize(
    "name", ["config.json", "1_Pooling/config.json", "modules.json", "tokenizer_config.json"]
)
def test_json_of_another_shape_is_named(blog, model, name, content):
    (model / name).write_text(json.dumps(content))
    with pytest.raises(PrelimsError, match=f"{name}: this model file cannot be read"):
        blog.fill().run(model=str(model))


def test_a_prefix_that_is_not_text_is_refused(blog):
    with pytest.raises(PrelimsError, match="Give it in UTF-8"):
        blog.fill().run(prefix=os.fsdecode(b"\xff"))


def test_two_writers_in_the_cache_keep_their_own_files(monkeypatch):
    sync = os.fsync

    def interrupted(descriptor):
        monkeypatch.setattr(os, "fsync", sync)
        remembered("b", lambda: b"second")

    monkeypatch.setattr(os, "fsync", interrupted)
    remembered("a", lambda: b"first")
    assert [remembered(name, lambda: b"made again") for name in "ab"] == [b"first", b"second"]


def test_a_user_with_no_home_is_told_so(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    with pytest.raises(PrelimsError, match="no home folder"):
        cache_folder()
