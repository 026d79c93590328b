import json
from types import SimpleNamespace

import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.dataset.hashes import sha256
from tashif.documents.catalogue import builtin_catalogue
from tashif.evaluate.run import evaluate


def _write_set(root, truths, details=None, annotations=None):
    """Page n is n + 20 pixels wide, so that a test's engine can tell them apart."""
    for folder in ("images", "ground_truth", "annotations"):
        (root / folder).mkdir(parents=True)
    samples = []
    for number, truth in enumerate(truths):
        image, text = f"images/p{number}.png", f"ground_truth/p{number}.txt"
        Image.new("L", (number + 20, 20), 255).save(root / image)
        (root / text).write_bytes(truth.encode())
        sample = {"id": f"p{number}", "image": image, "ground_truth": text, "category": "pages"}
        sample |= {"source": {"name": "test"}, "sha256": sha256((root / image).read_bytes())}
        if annotations:
            sample["annotation"] = f"annotations/p{number}.json"
            (root / sample["annotation"]).write_text(json.dumps(annotations[number]))
        samples.append(sample | (details[number] if details else {}))
    if details or annotations:
        manifest = {"generator": {"name": "tashif", "command": "build"}, "samples": samples}
        (root / "manifest.json").write_text(json.dumps(manifest))
    return root


def _write_replies(folder, replies):
    folder.mkdir()
    for number, reply in enumerate(replies):
        if reply is not None:
            (folder / f"p{number}.txt").write_bytes(reply.encode())
    return folder


@pytest.fixture
def make_set(tmp_path_factory):
    return lambda *pages, **more: _write_set(tmp_path_factory.mktemp("set") / "s", *pages, **more)


@pytest.fixture
def make_replies(tmp_path_factory):
    return lambda replies: _write_replies(tmp_path_factory.mktemp("replies") / "r", replies)


@pytest.fixture
def scored(make_set, make_replies):
    """The result of saved replies against truths."""

    def score(truths, replies, details=None, annotations=None, **options):
        root = make_set(truths, details, annotations)
        return evaluate(root, predictions=make_replies(replies), **options)

    return score


@pytest.fixture
def tashif(capsys, monkeypatch, tmp_path):
    """The command line, with a working folder and a cache of its own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def order():
    """A two-line order: its text, its annotation, and its items from the built-in catalogue."""
    catalogue = builtin_catalogue()
    rice, flour = (catalogue.items_called(name)[0] for name in ("basmati rice", "wheat flour"))
    items = [
        {"item": rice.name, "quantity": "12", "unit": "bag", "price": "46.50"},
        {"item": flour.name, "quantity": "7", "unit": "box", "price": "21.85"},
    ]
    answer = {"date": "2026-10-16", "items": items}
    text = "Date 2026-10-16\nbasmati rice 12 bag 46.50\nwheat flour 7 box 21.85"
    return SimpleNamespace(text=text, answer=answer, annotation={"answer": answer}, rice=rice)


@pytest.fixture(scope="session")
def small_ladder(tmp_path_factory):
    """One chat, really built: its clean page and a few damaged ones."""
    root = tmp_path_factory.mktemp("ladder") / "set"
    search = ["--effort", "quick", "--target-calls", "3", "--jobs", "1"]
    assert main(["build", str(root), "--documents", "1", "--category", "chat_orders", *search]) == 0
    return root
