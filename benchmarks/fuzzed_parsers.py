"""The parsers that `fuzz.py` feeds, each with its good inputs. They run in a scratch folder."""

import contextlib
import io
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from tashif.cli.main import main as tashif
from tashif.documents.answers import answer_of
from tashif.documents.corpus import read_corpus
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.records import read_catalogue
from tashif.documents.schema import completed_schema, infer_schema, read_schema
from tashif.kinds import generate
from tashif.scoring.comparable import Rules
from tashif.scoring.extracted import extracted_outcomes
from tashif.scoring.field_map import mapped, read_field_map
from tashif.scoring.outcomes import Labels
from tashif.scoring.text import score_text
from tashif.scoring.transcribed import transcribed_outcomes
from tashif.validate.parser import parse

PROJECT = Path(__file__).parents[1]
EXAMPLES, STORED = PROJECT / "examples", PROJECT / "tests/api/fixtures/v2"
ANNOTATION = "annotations/DN-1-r1-camera.json"
PDF = """%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Rotate 0 /Contents 4 0 R
/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << >> stream
1 0 0 1 0 0 cm 0 g BT /F 14 Tf 0 Tr 100 Tz 0 Tc 1 0 0 1 20 170 Tm (Invoice SI-1187) Tj ET
20 80 130 30 re 150 80 130 30 re 20 110 130 30 re 150 110 130 30 re S
BT /F 12 Tf 25 120 Td (Item) Tj 130 0 Td (Amount) Tj 0 -30 Td (12.500) Tj -130 0 Td (Rice) Tj ET
BT /F 12 Tf 20 40 Td [(Total) -900 (12.500)] TJ ET 20 44 m 50 44 l S
endstream endobj
trailer << /Root 1 0 R >>
"""


class Parser(NamedTuple):
    seeds: Sequence[str]
    read: Callable[[str], object]


def file(path: Path, read: Callable[[Path], object], *seeds: str) -> Parser:
    def written(text: str) -> object:
        path.write_bytes(text.encode())
        return read(path)

    return Parser([*seeds, *([path.read_text("utf-8")] if path.exists() else [])], written)


def command(*arguments: object) -> None:
    shutil.rmtree("out", ignore_errors=True)
    Path("out.png").unlink(missing_ok=True)
    said = io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
        tashif(list(map(str, arguments)))
    if said.getvalue().startswith("Usage:"):  # it would refuse every input unread
        sys.exit(said.getvalue())


def parsers(scratch: Path) -> dict[str, Parser]:
    shutil.copytree(EXAMPLES, scratch, dirs_exist_ok=True)
    shutil.copytree(STORED / "set", stored := scratch / "set")
    goods = trade_catalogue()
    invoice = generate("tax_invoice", "a", 0, goods)
    schema, lines = read_schema(invoice.schema), invoice.pages[0].lines()
    answer = answer_of([field for line in lines for field in line.fields], schema)
    labels, plain = Labels(answer, schema), json.dumps(answer, ensure_ascii=False)
    cases = json.loads((PROJECT / "tests/scoring/notations.json").read_text("utf-8"))
    replies = [text for text in _strings(cases) if len(text) > 30]
    orders = [path.read_text("utf-8") for path in sorted(stored.glob("transcripts/*"))]
    (scratch / "corpus").mkdir()

    def checked(path: Path) -> None:
        for options in ((), ("--category", "tax_invoice")):
            command("build", "out", "--records", path, "--documents", 1, "--check", *options)

    def previewed(path: Path) -> None:
        kind = ["--category", "tax_invoice"] if path.suffix == ".xml" else []
        command("preview", path, "--out", "out.png", *kind)

    def transcription(text: str) -> None:
        score_text(replies[0], text, Rules())
        score_text(text, replies[0], Rules())
        transcribed_outcomes(labels, text, goods)

    def own_schema(text: str) -> None:
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            return
        read_schema(completed_schema(content, infer_schema(answer), "schema.json"))

    def scored_set(_: Path) -> None:
        command("eval", stored, "--predictions", stored / "ground_truth")
        command("verify", stored, "--quick")

    register = (EXAMPLES / "wholesaler/register.csv").read_text("utf-8")
    field_map = json.dumps({"items/*/price": "items/*/amount", "number": "order_reference"})
    return {
        "records": file(scratch / "records.csv", checked, register[:1500]),
        "catalogue": file(scratch / "catalogue.csv", read_catalogue),
        "corpus": file(scratch / "corpus/a.txt", lambda path: read_corpus(path.parent), *replies),
        "xml-template": file(scratch / "invoice.xml", previewed),
        "toml-template": file(
            scratch / "layout.toml", previewed, (EXAMPLES / "form.toml").read_text("utf-8")
        ),
        "transcription": Parser(replies, transcription),
        "extraction": Parser([plain], lambda text: extracted_outcomes(labels, text, goods)),
        "field-map": file(
            scratch / "map.json", lambda p: mapped(answer, read_field_map(p, [schema])), field_map
        ),
        "schema": Parser([json.dumps(invoice.schema), plain], own_schema),
        "order": Parser(orders, lambda text: parse(text, goods)),
        "manifest": file(stored / "manifest.json", scored_set),
        "annotation": _annotation(scratch / "annotated"),
        "replies": _replies(scratch / "replies.jsonl"),
        "answers": _answers(scratch / "scans", plain),
        "pdf": _pdf(scratch / "pdfs"),
        "imports": _imports(scratch / "public"),
        "result": file(
            scratch / "result.json",
            lambda path: command("compare", STORED / "result.json", path),
            (STORED / "result.json").read_text("utf-8"),
        ),
    }


def _strings(content: object) -> list[str]:
    if isinstance(content, dict | list):
        parts = content.values() if isinstance(content, dict) else content
        return [text for part in parts for text in _strings(part)]
    return [content] if isinstance(content, str) else []


def _annotation(root: Path) -> Parser:
    """It is hashed again, or nothing would read it."""
    shutil.copytree(STORED / "set", root)
    manifest, path = (root / "manifest.json").read_text("utf-8"), root / ANNOTATION
    digest = sha256(path.read_bytes()).hexdigest()

    def used(_: Path) -> None:
        rehashed = manifest.replace(digest, sha256(path.read_bytes()).hexdigest())
        (root / "manifest.json").write_text(rehashed, "utf-8")
        command("eval", root, "--predictions", root / "ground_truth")
        for format in ("coco", "donut"):
            command("export", format, root, "out")

    return file(path, used)


def _replies(path: Path) -> Parser:
    texts = {p.stem: p.read_text("utf-8") for p in sorted(STORED.glob("set/ground_truth/*"))}
    rows = [{"id": id, "prediction": text[:80]} for id, text in texts.items()]
    seeds = ["\n".join(map(json.dumps, rows)), json.dumps(rows), json.dumps(texts)]
    return file(path, lambda _: command("eval", STORED / "set", "--predictions", path), *seeds)


def _answers(folder: Path, *seeds: str) -> Parser:
    _blank_page(folder / "a.png")
    (folder / "a.txt").write_text("Invoice SI-1187 of 14/03/2026\nRice 2 bag 12.500", "utf-8")
    row = {"item": "Rice", "quantity": 2, "price": 12.5}
    own = json.dumps({"number": "SI-1187", "date": "14/03/2026", "items": [row]})
    check = ["build", "out", "--scans", folder, "--answers", folder, "--check"]
    return file(folder / "a.json", lambda _: command(*check), own, *seeds)


def _pdf(folder: Path) -> Parser:
    """PDFium reads the file; the words, their order and their tables are ours."""
    folder.mkdir()
    return file(folder / "a.pdf", lambda _: command("import", "pairs", folder, "out"), PDF)


def _imports(root: Path) -> Parser:
    """Each text is offered to all five importers."""
    box, corners = [2, 3, 40, 20], [2, 3, 40, 3, 40, 20, 2, 20]
    quad = dict(zip([axis + n for n in "1234" for axis in "xy"], corners, strict=True))
    entity = {"words": [{"text": "Total", "box": box}], "label": "question", "linking": [[0, 1]]}
    line = {"words": [{"quad": quad, "text": "Rice"}], "category": "menu.nm", "group_id": 1}
    block = {"category_type": "title", "poly": corners, "order": 1, "text": "Total $x^2$"}
    tokens = ["<thead>", "<tr>", "<td>", "</td>", "</tr>", "</thead>"]
    table = {"structure": {"tokens": tokens}, "cells": [{"tokens": ["<b>", "A"], "bbox": box}]}
    files = {
        "funsd/a.json": {"form": [entity, entity | {"label": "answer"}]},
        "sroie/a.txt": ",".join(map(str, corners)) + ",TOTAL 12.50\n",
        "cord/a.json": {"valid_line": [line, line], "dontcare": [[quad]]},
        "omnidocbench/a.json": [{"layout_dets": [block], "page_info": {"image_path": "a.png"}}],
        "pubtabnet/a.jsonl": {"filename": "a.png", "html": table},
    }
    paths = [root / name for name in files]
    for path in paths:
        _blank_page(path.with_suffix(".png"))

    def imported(text: str) -> None:
        for path in paths:
            path.write_bytes(text.encode())
            command("import", path.parent.name, path.parent, "out")

    return Parser([s if isinstance(s, str) else json.dumps(s) for s in files.values()], imported)


def _blank_page(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (300, 200), 255).save(path)
