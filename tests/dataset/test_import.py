import io
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tashif.cli.main import main
from tashif.dataset.formats import IMPORT_FORMATS
from tashif.dataset.load import load_set
from tashif.dataset.polygons import rectangle
from tashif.errors import InputError
from tashif.importers.funsd import pick_forms
from tashif.importers.importing import READERS, import_set
from tashif.importers.reading_order import rows_of
from tashif.scans import find_scans, load_scan
from tashif.search.results import LocatedWord

SHA = "0123456789abcdef0123456789abcdef01234567"


def png(size=(200, 100)):
    file = io.BytesIO()
    Image.new("L", size, 200).save(file, "PNG")
    return file.getvalue()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (root / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return root


def parquet(rows):
    pyarrow = pytest.importorskip("pyarrow")
    file = io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


@pytest.fixture
def imported(tmp_path):
    def run(format, files, under=""):
        import_set(format, write(tmp_path / "in", files) / under, tmp_path / "set")
        loaded = load_set(tmp_path / "set")
        return [(s, loaded.truth(s), loaded.annotation(s)) for s in loaded.manifest.samples]

    return run


def entity(id, label, *words, linking=()):
    boxes = [{"text": text, "box": [x, y, x + 30, y + 10]} for text, x, y in words]
    return {"id": id, "label": label, "words": boxes, "linking": linking}


FORM = {
    "form": [
        entity(0, "answer", ("Main", 90, 11), ("St", 125, 12), ("Sohar", 90, 30), linking=[[1, 0]]),
        entity(1, " Question", ("To:", 5, 10), linking=[[1, 0]]),
        entity(2, "other", ("", 5, 60)),
    ]
}
FUNSD = {"images/f.png": png(), "annotations/f.json": FORM}
SROIE = {
    "task1/r.jpg": png(),
    "task1/r.txt": "90,9,150,9,150,20,90,20,1,200.00\r\n5,10,50,10,50,20,5,20,TOTAL\r\n"
    "5,40,50,40,50,50,5,50,***\r\n\r\n",
    "task2/r.jpg": png(),
    "task2/r.txt": {"total": "1,200.00", "address": ""},
}


def test_the_command_offers_every_reader():
    assert tuple(READERS) == IMPORT_FORMATS


def test_funsd_is_put_in_reading_order_with_its_links(imported):
    ((sample, truth, annotation),) = imported("funsd", FUNSD)
    assert truth == "To: Main St\nSohar\n[[unscored]]"
    assert annotation.key_values == {"To:": "Main St Sohar"}
    assert annotation.words[0] == LocatedWord("Main", rectangle(90, 11, 120, 21))
    assert (sample.category, sample.source.id) == ("forms", "f")
    assert "Jaume" in sample.source.credit


def test_sroie_keeps_commas_and_is_case_blind_also_as_scans(imported, tmp_path):
    ((sample, truth, annotation),) = imported("sroie", SROIE)
    assert (truth, annotation.key_values) == ("TOTAL 1,200.00\n[[unscored]]", {"total": "1,200.00"})
    (scan,) = find_scans(tmp_path / "set")
    assert (scan.case_blind, scan.source, scan.lines) == (True, sample.source, annotation.lines)


def cord_word(text, x, y, is_key=0):
    corners = (x, y, x + 30, y, x + 30, y + 10, x, y + 10)
    quad = dict(zip(("x1", "y1", "x2", "y2", "x3", "y3", "x4", "y4"), corners, strict=True))
    return {"quad": quad, "text": text, "is_key": is_key, "row_id": y}


@pytest.mark.parametrize("packed", [False, True])
def test_cord_from_folders_or_parquet(imported, packed):
    total = [cord_word("TOTAL", 5, 50, is_key=1), cord_word("9.000", 90, 50)]
    receipt = {
        "valid_line": [
            {"words": total, "category": "total.total_price", "group_id": 9},
            {"words": [cord_word("Teh", 5, 10)], "category": "menu.nm", "group_id": 3},
        ],
        "meta": {"split": "test", "image_id": 7},
        "dontcare": [[cord_word("", 5, 80)["quad"]]],
        "repeating_symbol": [[cord_word("-", 5, 30)]],
    }
    files = {"test/image/r.png": png(), "test/json/r.json": receipt}
    if packed:
        row = {"image": {"bytes": png(), "path": None}, "ground_truth": json.dumps(receipt)}
        files = {"test.parquet": parquet([row])}
    ((sample, truth, annotation),) = imported("cord", files)
    assert (sample.id, truth) == ("test-00007", "Teh\n[[unscored]]\nTOTAL 9.000\n[[unscored]]")
    assert annotation.key_values == {"total.total_price": "9.000", "menu.1.nm": "Teh"}


def test_pubtabnet_is_markdown_unless_it_has_spans(imported):
    def table(name, head, texts):
        body = ["<tbody>", "<tr>", *["<td>", "</td>"] * 2, "</tr>", "</tbody>"]
        structure = {"tokens": ["<thead>", "<tr>", *head, "</tr>", "</thead>", *body]}
        cells = [{"tokens": list(text), "bbox": [1, 1, 9, 9]} for text in texts]
        return json.dumps({"filename": name, "html": {"structure": structure, "cells": cells}})

    lines = [
        table("a.png", ["<td>", "</td>"] * 2, ["p", "a|b", "<1", ""]),
        table("b.png", ["<td", ' colspan="2"', ">", "</td>"], [["<b>", "p", "</b>"], "<1", ""]),
        table("in-another-split.png", [], []),
    ]
    files = {"val/a.png": png(), "val/b.png": png(), "all.jsonl": "\n".join(lines)}
    plain, spanned = (truth for _, truth, _ in imported("pubtabnet", files, under="val"))
    assert plain == "| p | a\\|b |\n| --- | --- |\n| &lt;1 |  |"
    assert '<td colspan="2"><b>p</b></td></tr></thead><tbody><tr><td>&lt;1</td>' in spanned


@pytest.mark.parametrize(
    ("format", "files", "cause"),
    [
        ("funsd", FUNSD | {"annotations/f.json": "{"}, r"f\.json: Invalid JSON"),
        ("funsd", FUNSD | {"annotations/f.json": {"form": [{}]}}, r"form\.0\.words"),
        ("funsd", FUNSD | {"images/f.png": png((50, 50))}, "resized or turned"),
        ("sroie", SROIE | {"task1/r.txt": "1,2,3,TOTAL"}, r"r\.txt, line 1"),
        ("cord", FUNSD, "valid_line"),
        ("pubtabnet", FUNSD, "no pubtabnet sample"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(imported, tmp_path, format, files, cause):
    with pytest.raises(InputError, match=cause):
        imported(format, files)
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize("far", [1e308, -1e308, float("nan"), float("inf")])
def test_a_coordinate_that_no_image_has_is_named(imported, far):
    form = {"form": [{"words": [{"text": "Total", "box": [2, 3, 40, far]}]}]}
    with pytest.raises(InputError, match=r"a\.json: form\.0\.words\.0\.box\.3"):
        imported("funsd", {"a.png": png(), "a.json": form})


def test_the_same_input_gives_the_same_bytes_from_any_folder(tmp_path, set_bytes):
    for name in "ab":
        source = write(tmp_path / name, {"x.png": png(), "x.gt.txt": "text"})
        assert main(["import", "pairs", str(source), str(tmp_path / f"{name}-set")]) == 0
    assert set_bytes(tmp_path / "a-set") == set_bytes(tmp_path / "b-set")


@given(st.permutations(range(20)), st.floats(-0.04, 0.04))
def test_rows_are_found_in_any_order_on_a_tilted_page(order, slope):
    def piece(n):
        x, y = n % 4 * 110, n // 4 * 16
        return LocatedWord(str(n), rectangle(x, y + slope * x, x + 90, y + slope * x + 14))

    rows = [[int(p.text) for p in row] for row in rows_of([piece(n) for n in order])]
    assert rows == [list(range(start, start + 4)) for start in range(0, 20, 4)]


def test_forms_are_picked_by_their_place_in_name_order(tmp_path):
    for split, name in (("training", "b"), ("testing", "c"), ("training", "a")):
        write(tmp_path / split, {f"images/{name}.png": png(), f"annotations/{name}.json": FORM})
    assert [form.id for form in pick_forms([2, 0], tmp_path, None)] == ["c", "a"]
    with pytest.raises(InputError, match="from 0 to 2"):
        pick_forms([3], tmp_path, None)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the hub on the loopback interface."""
    for split, name in (("train", "b.png"), ("test", "a.png")):
        row = {
            "words": ["To:", "Main", "St"],
            "bboxes": [[25, 100, 175, 200], [450, 100, 600, 200], [625, 100, 775, 200]],
            "ner_tags": [3, 5, 6],
            "image": {"bytes": png(), "path": name},
        }
        path = f"datasets/nielsr/funsd/resolve/{SHA}/data/{split}-00000-of-00001.parquet"
        write(tmp_path / "hub", {path: parquet([row])})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield tmp_path / "hub"
        server.shutdown()


def test_forms_come_from_the_hub_once_and_then_from_the_cache(hub):
    (form,) = pick_forms([0], None, SHA)
    assert (form.id, form.truth, form.source.revision) == ("a", "To: Main St", SHA)
    assert [(f.role, f.text) for f in form.fields] == [("question", "To:"), ("answer", "Main St")]
    assert load_scan(form).words[0].polygon == rectangle(5, 10, 35, 20)
    hub.rename(hub.with_name("gone"))
    assert pick_forms([0], None, SHA) == (form,)


@pytest.mark.parametrize(("revision", "cause"), [("f" * 40, "HTTP 404"), ("../main", "SHA")])
def test_a_wrong_revision_is_named(hub, revision, cause):
    with pytest.raises(InputError, match=cause):
        pick_forms([0], None, revision)


def test_sets_laid_out_as_their_authors_ship_them(tmp_path):
    line, pdf = "عدس أحمر وأرز بسمتي", io.BytesIO()
    sheets = [Image.new("L", (300, 400), shade) for shade in (200, 220)]
    sheets[0].save(pdf, "PDF", save_all=True, append_images=sheets[1:])
    cells = {
        "structure": {"tokens": ["<tr>", "<td>", "</td>", "</tr>"]},
        "cells": [{"tokens": ["7"]}],
    }
    tables = "\n".join(json.dumps({"filename": f"{n}.png", "html": cells}) for n in "ab")
    layouts = {
        "funsd": {
            f"{split}_data/{name.replace('f.', f'{split}.')}": content
            for split in ("training", "testing")
            for name, content in FUNSD.items()
        },
        "sroie": {
            f"{folder}/{receipt}{suffix}": SROIE[own]
            for receipt in ("X1", "X2")
            for folder, suffix, own in (
                ("task1", ".jpg", "task1/r.jpg"),
                ("task1", ".txt", "task1/r.txt"),
                ("entities", ".txt", "task2/r.txt"),
            )
        },
        "pubtabnet": {
            "examples/all.jsonl": tables,
            "examples/a.png": png(),
            "examples/b.png": png(),
        },
        "pairs": {
            **{f"book_{book}.One/000005.png": png((600, 40)) for book in "AB"},
            **{f"book_{book}.One/000005.gt.txt": line for book in "AB"},
            "scanned.pdf": pdf.getvalue(),
            "scanned.md": f"# {line}\n\n{line}",
        },
    }
    counts = {
        format: import_set(
            format, write(tmp_path / format, files), tmp_path / f"{format}-set"
        ).samples
        for format, files in layouts.items()
    }
    assert counts == {"funsd": 2, "sroie": 2, "pubtabnet": 2, "pairs": 3}
    assert all("ara" in s.languages for s in load_set(tmp_path / "pairs-set").manifest.samples)


@pytest.mark.parametrize(("format", "count"), [("funsd", 6), ("sroie", 12), ("pubtabnet", 20)])
def test_real_sets_import(shared_data, tmp_path, format, count):
    assert import_set(format, shared_data / format, tmp_path / "set").samples == count


@pytest.mark.parametrize("name", ["", " ", "two\nlines", "\x1b[2J"])
def test_import_and_build_refuse_the_same_category_names(name, tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.png").write_bytes(png())
    (tmp_path / "in" / "a.txt").write_text("text")
    for command in (["import", "pairs", str(tmp_path / "in")], ["build"]):
        assert main([*command, str(tmp_path / "out"), "--as-category", name]) == 2
        assert "a name on one line" in capsys.readouterr().err
        assert not (tmp_path / "out").exists()


def block(kind, top, order=None, **content):
    poly = [5, top, 90, top, 90, top + 8, 5, top + 8]
    return {"category_type": kind, "poly": poly, "order": order, "ignore": False} | content


def omnidocbench(*blocks):
    pages = [
        {"layout_dets": blocks, "page_info": {"image_path": name}}
        for name in ("a.pdf_3.jpg", "absent.jpg")
    ]
    return {"OmniDocBench.json": pages, "with_mask.json": {}, "images/a.pdf_3.jpg": png()}


@pytest.mark.parametrize("under", ["", "OmniDocBench.json"])
def test_omnidocbench_gives_its_body_in_order_and_leaves_the_rest_unscored(imported, under):
    table = '<table><tr><td colspan="2">Stock</td></tr></table>'
    files = omnidocbench(
        block("page_number", 90, text="[8]"),
        block("table", 60, 10, html=table, latex="\\begin{tabular}"),
        block("text_block", 20, 2, text="\\t1. Let $ a \\times b $\n\t/t(2) hold"),
        block("equation_isolated", 30, 3, latex="$$\nx^2\n$$"),
        block("figure", 40, 4),
        block("text_block", 50, 5, text="blurred") | {"ignore": True},
        block("title", 10, 1, text="Report"),
        block("header", 0, text="Acme"),
    )
    [(sample, truth, _)] = imported("omnidocbench", files, under)
    assert sample.id == "a.pdf_3"
    assert truth.strip().split("\n\n") == [
        "[[unscored:Acme]]",
        "# Report",
        "1. Let $ a \\times b $\n(2) hold",
        "$$\nx^2\n$$",
        "[[unscored]]",
        "[[unscored:blurred]]",
        table,
        "[[unscored:(8)]]",
    ]


def test_a_fault_in_omnidocbench_names_its_file_and_place(imported):
    with pytest.raises(InputError, match=r"OmniDocBench\.json.*poly"):
        imported("omnidocbench", omnidocbench({"category_type": "title", "poly": [1, 2]}))
