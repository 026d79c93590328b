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
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import InputError
from tashif.exporters.exporting import FORMATS, export_set
from tashif.exporters.printed_answer import printed_answer
from tashif.exporters.straighten import straightened
from tashif.exporters.strips import phrases, visual_text
from tashif.search.results import LocatedField, LocatedWord

TEXTS = ("<script> =SUM(A1)", "\u200fأرز\xa0بسمتي\t5", "6", "[[unscored]]")
RICE = {"item": "rice", "quantity": "5", "unit": "bag", "price": None}
ARABIC_RICE = RICE | {"item": "أرز بسمتي", "unit": "كيس"}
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
        fields=[
            LocatedField("quantity", "6", lines[2].polygon, "struck", path="items/0/quantity"),
            LocatedField("item", "أرز بسمتي", lines[1].polygon, path="items/0/item"),
            LocatedField("ocr", "m1sread", lines[3].polygon),
            LocatedField("unit", "كيس", lines[1].polygon, path="items/0/unit"),
            LocatedField("price", "77.125", lines[3].polygon, "hidden", path="items/0/price"),
        ],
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
    everything = b"".join(files.values())
    assert b"- Some authors. CC BY 4.0\n" in everything
    for unprinted in (b"[[unscored", b"77.125", b"m1sread", b'"rice'):
        assert unprinted not in everything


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
    assert first["items"] == [ARABIC_RICE]
    assert second == {"text_sequence": "no\nboxes"}


def test_tesstrain_gets_plain_lines_only(export):
    out = export("tesstrain")
    for name, text in zip(
        ("eng-ground-truth/a_0001", "ara-ground-truth/a_0002"), PLAIN, strict=True
    ):
        assert lines(out / f"{name}.gt.txt") == [text]
        assert (out / f"{name}.png").is_file()
    assert len(list(out.rglob("*.png"))) == 2
    assert ["LANG_TYPE=RTL" in line for line in lines(out / "README.md")] == [True, False, False]


def test_paddleocr_ignores_what_is_struck_or_untranscribed(export):
    out = export("paddleocr")
    ((path, boxes),) = (line.split("\t") for line in lines(out / "det_label.txt"))
    assert (out / path).is_file()
    visual = [PLAIN[0], PLAIN[1][::-1]]
    assert [box["transcription"] for box in json.loads(boxes)] == [*visual, "###", "###"]
    assert json.loads(boxes)[0]["points"] == [[9, 9], [190, 9], [190, 29], [9, 29]]
    assert [line.split("\t")[1] for line in lines(out / "rec_label.txt")] == visual
    assert set(lines(out / "rec_dict.txt")) == set("".join(PLAIN)) - {" "}


def test_chat_has_a_list_for_each_trainer(export):
    folder = export("chat", prompt="<image>Read it.") / "train"
    info = json.loads((folder / "dataset_info.json").read_bytes())["tashif"]
    for_trl = json.loads(lines(folder / "metadata.jsonl")[1])
    for_llama_factory = json.loads(lines(folder / info["file_name"])[1])
    assert for_trl["file_names"] == for_llama_factory["images"] == ["images/b.png"]
    assert (folder / "images/b.png").is_file()
    assert [turn["content"] for turn in for_trl["messages"]] == [
        [{"type": "image"}, {"type": "text", "text": "Read it."}],
        [{"type": "text", "text": "no\nboxes"}],
    ]
    assert for_llama_factory["messages"] == [
        {"role": "user", "content": "<image>Read it."},
        {"role": "assistant", "content": "no\nboxes"},
    ]


def test_chat_teaches_names_as_printed_and_a_covered_value_as_unreadable(export):
    (row,) = lines(export("chat", task="extract") / "train" / "sharegpt.jsonl")
    asked, replied = (turn["content"] for turn in json.loads(row)["messages"])
    assert '"unreadable"' in asked
    assert json.loads(replied)["items"] == [ARABIC_RICE | {"price": "unreadable"}]


@pytest.mark.parametrize(
    ("format", "options"), [("coco", {"task": "ocr"}), ("chat", {"prompt": "<image>"})]
)
def test_options_that_cannot_work_are_refused(export, tmp_path, format, options):
    with pytest.raises(InputError, match="--prompt"):
        export(format, **options)
    assert list(tmp_path.iterdir()) == []


def test_names_are_found_where_fields_have_no_paths():
    def answer(*rows):
        items = [RICE | {"item": item, "unit": unit} for item, unit in rows]
        return {"date": "2026-01-02", "items": items}

    stored = answer(("frozen chicken", "carton"), ("red lentils", "carton"))
    printed = answer(("frozen chiken", "cartons"), ("عدس أحمر", "كراتين"))
    roles = ["quantity", "unit", "item", "price", "item", "quantity", "unit", "price"]
    texts = ["5", "cartons", "frozen chiken", "1.50", "عدس أحمر", "5", "كراتين", "1.50"]
    fields = [LocatedField(*each, rectangle(0, 0, 9, 9)) for each in zip(roles, texts, strict=True)]

    def found(text, fields=()):
        return printed_answer(Annotation(answer=stored, fields=fields), text, builtin_catalogue())

    assert found(" ".join(texts), fields) == printed
    assert found("Frozen Chicken 5ctn\nعدس أحمر 5 ctn") == answer(
        ("Frozen Chicken", "ctn"), ("عدس أحمر", "ctn")
    )
    assert found("Frozen Chicken 5 ctn") is None
    stored["items"][0]["price"] = ""  # left open
    assert found(" ".join(texts), fields) is None


def laid_out(text, left_to_right):
    """A line whose words stand in this order, each 50 pixels after the last."""
    places = {word: 50 * place for place, word in enumerate(left_to_right.split())}
    words = [LocatedWord(w, rectangle(places[w], 0, places[w] + 40, 20)) for w in text.split()]
    return LocatedWord(text, rectangle(0, 0, 50 * len(words) - 10, 20)), words


@pytest.mark.parametrize(
    ("text", "left_to_right", "visual"),
    [
        ("التاريخ 2026-10-16", "2026-10-16 التاريخ", "2026-10-16 خيراتلا"),
        ("سعر ١٢٫٥٠ (كيس)", "(كيس) ١٢٫٥٠ سعر", "(سيك) ١٢٫٥٠ رعس"),
        ("UHT milk كرتون:", "كرتون: UHT milk", ":نوترك UHT milk"),
        ("UHT milk كرتون:", "UHT milk كرتون:", "UHT milk نوترك:"),
    ],
)
def test_visual_order_is_that_of_the_page(text, left_to_right, visual):
    assert visual_text(*laid_out(text, left_to_right)) == visual


def test_a_long_line_is_cut_in_its_gaps_and_never_inside_a_run_of_the_other_direction():
    line = laid_out("حليب UHT full cream كرتون", "كرتون UHT full cream حليب")
    found = [(p.text, p.columns) for p in phrases(*line, lambda phrase: len(phrase.text) <= 10)]
    assert found == [
        ("حليب", slice(198, None)),
        ("UHT full", slice(48, 148)),
        ("cream", slice(148, 198)),
        ("كرتون", slice(None, 48)),
    ]


def test_line_formats_cut_what_their_tools_would_drop_or_reorder(tmp_path):
    text = "التاريخ 2026-10-16 Date www.a-rather-long-name.example"
    line, words = laid_out(text, "Date www.a-rather-long-name.example 2026-10-16 التاريخ")
    image, bundle = io.BytesIO(), Bundle()
    Image.new("L", (200, 30), 230).save(image, "PNG")
    annotation = Annotation(lines=[line], words=words)
    bundle.add_sample("a", image.getvalue(), ".png", text, "forms", Source(name="a"), annotation)
    write_set(tmp_path / "set", Generator(command="import"), [bundle])
    for format in ("tesstrain", "paddleocr"):
        export_set(format, tmp_path / "set", tmp_path / format)

    assert [(f.parent.name[:3], *lines(f)) for f in sorted(tmp_path.rglob("*.gt.txt"))] == [
        ("ara", "التاريخ"),
        ("eng", "2026-10-16"),
        ("eng", "Date www.a-rather-long-name.example"),
    ]
    short, long = (
        [row.split("\t")[1] for row in lines(tmp_path / "paddleocr" / name)]
        for name in ("rec_label.txt", "rec_label_long.txt")
    )
    assert (short, long) == (["2026-10-16 خيراتلا", "Date"], ["www.a-rather-long-name.example"])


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
