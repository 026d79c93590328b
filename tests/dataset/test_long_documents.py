"""A long document is made a few pages at a time, and still enters its set whole or not at all."""

import pytest
import typst

import tashif
from tashif.building import work
from tashif.dataset.writer import SetWriter
from tashif.fonts.library import font_source
from tashif.search import ladder
from tashif.search.sources import UnusableDocumentError


@pytest.fixture
def build(tmp_path):
    pages = (f"Sheet {number} of the order lists {17 * number} cartons" for number in range(1, 5))
    source = '#set page(width: 8cm, height: 2cm, margin: 3mm)\n#set text(11pt, font: "Carlito")\n'
    source += "\n#pagebreak()\n".join(pages)
    (tmp_path / "in").mkdir()
    fonts = [str(font_source("Carlito-Regular").parent)]
    (tmp_path / "in/long.pdf").write_bytes(typst.compile(source.encode(), font_paths=fonts))
    (tmp_path / "in/long.json").write_text('{"cartons": [17, 34, 51, 68]}')

    def built(name):
        options = {"strategy": "random", "target_calls": 2, "jobs": 0, "progress": False}
        tashif.build_set(tmp_path / name, scans=tmp_path / "in", answers=tmp_path / "in", **options)
        return tmp_path / name

    return built


def contents(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_instalments_and_an_interruption_change_no_byte(build, monkeypatch):
    write_ahead = SetWriter.write_ahead

    def interrupted(*arguments):
        write_ahead(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(SetWriter, "write_ahead", interrupted)
        with pytest.raises(KeyboardInterrupt):
            build("resumed")
    resumed = build("resumed")
    monkeypatch.setattr(work, "_PAGES_AT_ONCE", 4)
    assert contents(resumed) == contents(build("at-once"))
    assert {entry["page"] for entry in tashif.load_set(resumed).manifest["samples"]} == {1, 2, 3, 4}


def test_a_last_page_that_fails_takes_the_first_ones_with_it(build, monkeypatch, tmp_path):
    build_ladder = ladder.build_ladder

    def failing(page, *arguments):
        if "Sheet 4" in page.truth:
            assert list(tmp_path.glob("set/images/*"))
            raise UnusableDocumentError("it is blank")
        return build_ladder(page, *arguments)

    monkeypatch.setattr(ladder, "build_ladder", failing)
    with pytest.raises(tashif.TashifError, match="it is blank"):
        build("set")
    assert not list(tmp_path.glob("set/images/*"))
