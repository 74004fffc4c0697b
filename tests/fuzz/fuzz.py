"""Coverage-guided fuzzing, with atheris installed:

python -m tests.fuzz.fuzz editor -max_total_time=60
python -m tests.fuzz.fuzz store -max_total_time=60
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["prelims_action"]):
    from tests.fuzz.properties import only_our_key_changes, store_opens_and_invents_nothing
    from tests.support import Blog

EDITOR_SEEDS = [
    b"---\ntitle: &t T # c\nrecommendations: # c\n  - /a # d\n  - '/b'\nparams: {a: [*t]}\ns: |\n  x\n---\nBody",
    b"---\r\nparams:\r\n  recommendations: [/a, /b]\r\n---\r\n",
    b'+++\na.b = """x\n[y]"""\nrecommendations = [ # c\n "/a",\n]\n[params]\nc = {d = 1}\n+++\nBody',
    b'{"a": [1, {"b": null}], "params": {"recommendations": ["/a"]}}\nBody',
    b"---\n{a: 1}\n---\n",
    b"+++\na = 'b'\n[[c]]\n+++\n",
]


def editor(scratch):
    return EDITOR_SEEDS, lambda data: only_our_key_changes(data.decode("utf-8", "surrogateescape"))


def store(scratch):
    blog = Blog(scratch / "blog").write("hugo.toml", "").configure().fill(1)
    blog.run()
    files = {name.removeprefix(".prelims/"): data for name, data in blog.snapshot(".prelims").items()}
    names = sorted(files)
    seeds = [bytes([n]) + files[name] for n, name in enumerate(names)]
    return (
        seeds,
        lambda data: (
            data and store_opens_and_invents_nothing(blog.root, names[data[0] % len(names)], data[1:])
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        seeds, target = {"editor": editor, "store": store}[sys.argv[1]](scratch)
        (scratch / "corpus").mkdir()
        for n, seed in enumerate(seeds):
            (scratch / "corpus" / str(n)).write_bytes(seed)
        atheris.Setup([sys.argv[0], str(scratch / "corpus"), *sys.argv[2:]], target)
        atheris.Fuzz()
