import importlib
import json
import shutil
from pathlib import Path

import pytest

from tashif.dataset.hashes import sha256

_HASH_KEYS = {"image": "sha256", "ground_truth": "truth_sha256", "annotation": "annotation_sha256"}


class StoredSet:
    """A copy of the small stored set, cut down to one sample, whose files a test can forge."""

    def __init__(self, root):
        self.root = shutil.copytree(Path(__file__).parents[1] / "api/fixtures/v1/set", root)
        self.manifest = json.loads((root / "manifest.json").read_bytes())
        self.sample = next(s for s in self.manifest["samples"] if s["family"] == "camera")
        self.manifest |= {"samples": [self.sample], "transcripts": []}
        for path in root.glob("*/*-*-*"):
            if path.stem != self.sample["id"]:
                path.unlink()
        self.save()

    def read(self, key):
        return (self.root / self.sample[key]).read_bytes()

    def forge(self, key, content):
        """Changes a file of the sample, and the manifest's hash to match."""
        (self.root / self.sample[key]).write_bytes(content)
        self.sample[_HASH_KEYS[key]] = sha256(content)
        self.save()

    def save(self):
        (self.root / "manifest.json").write_text(json.dumps(self.manifest))


@pytest.fixture
def stored_set(tmp_path):
    return StoredSet(tmp_path / "set")


@pytest.fixture(scope="session")
def set_bytes():
    def read(root):
        files = (path for path in root.rglob("*") if path.is_file())
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}

    return read


@pytest.fixture(scope="module")
def tasks():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield importlib.import_module("worker_tasks")
