import io
import json
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.dataset.bundle import Bundle
from tashif.dataset.formats import EXPORT_FORMATS
from tashif.dataset.polygons import four_corners, rectangle
from tashif.dataset.schema import Annotation, Generator, Source
from tashif.dataset.writer import write_set
from tashif.errors import InputError
from tashif.exporters.exporting import FORMATS, export_set
from tashif.exporters.straighten import straightened
from tashif.search.results import LocatedField, LocatedWord

TEXTS = ("<script> =SUM(A1)", "\u200fأرز\xa0بسمتي\t5", "6", "[[unscored]]")
RICE = {"item": "rice", "quantity": "5", "unit": "bag", "price": "1.50"}
PLAIN = ["<script> =SUM(A1)", "أرز بسمتي 5"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    image, bundle = io.BytesIO(), Bundle()
    Image.new("L", (200, 150), 230).save(image, "PNG")
    lines = [
        LocatedWord(t, rectangle(9, 30 * n + 9, 190, 30 * n + 29)) for n, t in enumerate(TEXTS)
    ]
    annotation = Annotation(
        answer={"date": "2026-01-02", "items": [RICE]},
        lines=lines,
        words=[
            LocatedWord("<script>", rectangle(9, 9, 90, 29)),
            LocatedWord("=SUM(A1)", rectangle(99, 9, 190, 29)),
        ],
        fields=[LocatedField("quantity", "6", lines[2].polygon, "struck")],
    )
    origin = Source(name="test", credit="Some authors", licence="CC BY 4.0")
    bundle.add_sample("a", image.getvalue(), ".png", "\n".join(TEXTS), "forms", origin, annotation)
    bundle.add_sample("b", image.getvalue(), ".png", "no\nboxes", "forms", origin, rung=2)
    root = tmp_path_factory.mktemp("export") / "set"
    write_set(root, Generator(command="import"), [bundle])
    return root


@pytest.fixture
def export(source, tmp_path):
    def run(format, **options):
        export_set(format, source, tmp_path / "out", **options)
        return tmp_path / "out"

    return run


def lines(path):
    return path.read_text("utf-8").splitlines()


def test_the_command_offers_every_format():
    assert tuple(FORMATS) == EXPORT_FORMATS


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_exports_repeat_keep_credit_and_never_overwrite(source, tmp_path, set_bytes, format):
    codes = [main(["export", format, str(source), str(tmp_path / name)]) for name in "aba"]
    files = set_bytes(tmp_path / "a")
    assert codes == [0, 0, 2]
    assert files == set_bytes(tmp_path / "b")
    assert b"- Some authors. CC BY 4.0\n" in files.values()
    assert not any(b"[[unscored" in content for content in files.values())


def test_imagefolder_rows_share_one_schema_and_splits_sit_side_by_side(export):
    export("imagefolder")
    folder = export("imagefolder", split="test") / "test"
    first, second = map(json.loads, lines(folder / "metadata.jsonl"))
    assert {k: type(v) for k, v in first.items()} == {k: type(v) for k, v in second.items()}
    assert (folder / second["file_name"]).is_file()
    assert (second["text"], second["rung"]) == ("no\nboxes", 2)


def test_donut_truth_is_a_json_string(export):
    rows = map(json.loads, lines(export("donut") / "train" / "metadata.jsonl"))
    first, second = (json.loads(row["ground_truth"])["gt_parse"] for row in rows)
    assert first["items"] == [RICE]
    assert second == {"text_sequence": "no\nboxes"}


def test_tesstrain_gets_plain_lines_only(export):
    out = export("tesstrain")
    assert [lines(path) for path in sorted(out.glob("*.gt.txt"))] == [[text] for text in PLAIN]
    assert [path.name for path in sorted(out.glob("*.png"))] == ["a_0001.png", "a_0002.png"]


def test_paddleocr_ignores_what_is_struck_or_untranscribed(export):
    out = export("paddleocr")
    ((path, boxes),) = (line.split("\t") for line in lines(out / "det_label.txt"))
    assert (out / path).is_file()
    assert [box["transcription"] for box in json.loads(boxes)] == [*PLAIN, "###", "###"]
    assert json.loads(boxes)[0]["points"] == [[9, 9], [190, 9], [190, 29], [9, 29]]
    assert [line.split("\t")[1] for line in lines(out / "rec_label.txt")] == PLAIN


def test_coco_boxes_are_corner_and_size(export):
    word = json.loads((export("coco") / "annotations.json").read_bytes())["annotations"][0]
    assert (word["text"], word["bbox"], word["area"]) == ("<script>", [9, 9, 81, 20], 1620)


def test_page_xml_keeps_markup_as_text(export):
    out = export("page")
    first, arabic, _ = ElementTree.parse(out / "a.xml").findall(".//{*}TextRegion")
    words = first.findall(".//{*}Word//{*}Unicode")
    assert [word.text for word in words] == PLAIN[0].split()
    assert arabic.get("readingDirection") == "right-to-left"
    assert ElementTree.parse(out / "b.xml").findtext(".//{*}Unicode") == "no\nboxes"


def test_a_set_without_boxes_leaves_nothing_behind(tmp_path):
    for folder in ("images", "ground_truth"):
        (tmp_path / "set" / folder).mkdir(parents=True)
    Image.new("L", (90, 90)).save(tmp_path / "set/images/a.png")
    (tmp_path / "set/ground_truth/a.txt").write_text("a whole paragraph on one line")
    with pytest.raises(InputError, match="line boxes"):
        export_set("tesstrain", tmp_path / "set", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["set"]


@pytest.mark.parametrize(("slope", "bend"), [(0.2, 0), (-0.1, 14)])
def test_a_turned_or_bent_line_comes_out_level_and_fits_four_corners(slope, bend):
    xs = np.linspace(30, 370, 18 if bend else 2)
    middle = np.column_stack([xs, 120 + slope * xs + bend * np.sin(xs / 60)])
    polygon = tuple(map(tuple, np.vstack([middle - (0, 12), middle[::-1] - (0, -12)])))
    page = np.full((260, 400), 255, np.uint8)
    cv2.polylines(page, [np.rint(middle).astype(np.int32)], False, 0, 3)
    flat = straightened(page, polygon)[:, 8:-8]
    assert np.abs(flat.argmin(axis=0) - len(flat) / 2).max() <= 3
    quad = np.float32(four_corners(polygon))
    assert min(cv2.pointPolygonTest(quad, point, True) for point in polygon) > -0.01
