"""Runs the blocks of docs/reference/python.md as one script, then looks at what it left."""

import re
import subprocess
import sys
from pathlib import Path

import tashif

PAGE = Path(__file__).parents[2] / "docs/reference/python.md"


def test_the_manuals_python_blocks(tmp_path, schema_faults):
    blocks = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    (tmp_path / "manual.py").write_text("\n".join(blocks), encoding="utf-8")
    run = subprocess.run([sys.executable, "manual.py"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()

    dataset = tashif.load_set(tmp_path / "ladder")
    assert dataset.manifest["generator"]["settings"]["registered"] == [
        "effect torch_light (camera)",
        "operator no_spaces (human)",
    ]
    # The script's own function ran in a worker, which could not have imported it.
    edits = (e for t in dataset.transcripts() for e in t.annotation["recipe"]["transcript"])
    assert "no_spaces" in {edit["operator"] for edit in edits}

    assert schema_faults("manifest", dataset.path / "manifest.json") == []
    assert schema_faults("result", tmp_path / "base.json") == []
    for path in sorted((dataset.path / "annotations").iterdir())[::4]:
        assert schema_faults("annotation", path) == []
