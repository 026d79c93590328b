import pickle
import re
import shutil
from contextlib import suppress

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from pydantic import TypeAdapter

from tashif.building.drawn import generated_jobs, records_part
from tashif.cli.main import main
from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.records import read_records
from tashif.errors import InputError
from tashif.fonts.library import font_source
from tashif.kinds import generate
from tashif.progress import SILENT
from tashif.render.assets import Asset
from tashif.render.draw import render
from tashif.render.shaping import UndrawableError
from tashif.search.recipe import Recipe
from tashif.templates.blank_forms import check_all_text_is_declared
from tashif.templates.design import read_design
from tashif.textops.markup.markdown import plain_text
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse

BUILTIN = builtin_catalogue()


@pytest.fixture
def folder(tmp_path, examples):
    for name in ("layout.toml", "form.toml", "logo.png", "blank-form.png"):
        shutil.copy(examples / name, tmp_path)
    return tmp_path


def changed(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    return path


def read_checked(template):
    """As a build reads it."""
    design = read_design(template)
    check_all_text_is_declared(generate("delivery_note", "d", 0, BUILTIN, design), design)
    return design


def page_of(source):
    return source.draw(Recipe()).page


def printed_words(page):
    return [word for field in page.fields if field.role == "preprinted" for word in field.words]


@pytest.mark.parametrize("name", ["layout.toml", "form.toml"])
def test_the_examples_keep_every_promise(name, examples, order_page, check_page):
    design = read_checked(examples / name)
    for seed in range(6):
        page = page_of(order_page(seed, "purchase_order", edits=seed % 2 * 3, design=design))
        check_page(page)
        assert page.truth.startswith("Dhow Trading LLC")
    assert page_of(order_page(0, "chat", design=design)).medium == "screen"


def test_a_layout_sets_labels_columns_direction_and_fonts(folder, order_page):
    design = read_checked(changed(folder / "layout.toml", '"ltr"', '"RTL"'))
    page = page_of(order_page(1, "delivery_note", design=design))
    at = {field.text: field.box.left for field in page.fields}
    unit = next(field for field in page.fields if field.role == "unit")
    assert at["Rate"] < at["Qty"] < unit.box.left
    assert {"Goods Delivery Note", "Storekeeper", "Received by"} <= at.keys()
    fonts = {word.face.font.split("-")[0] for field in page.fields for word in field.words}
    assert fonts == {"Carlito", "NotoNaskhArabic"}


def test_a_design_carries_its_files_and_no_path(folder, order_page):
    (folder / "house.ttf").write_bytes(font_source("LiberationSerif-Italic").read_bytes())
    (folder / "arabic.ttf").write_bytes(font_source("Almarai-Bold").read_bytes())
    template = changed(folder / "layout.toml", '"Carlito"', '"house.ttf"')
    design = read_design(template, arabic_font=folder / "arabic.ttf")
    adapter = TypeAdapter(tuple[Asset, ...])
    stored = adapter.dump_json(design.assets)
    shutil.rmtree(folder)
    assert folder.name.encode() not in stored
    assert pickle.loads(pickle.dumps(design)) == design
    source = order_page(1, "delivery_note", design=design)
    assert folder.name not in repr(source.document)
    page = render(source.document, adapter.validate_json(stored))
    fonts = {word.face.font.split(".")[0] for field in page.fields for word in field.words}
    assert fonts == {"house", "arabic font arabic"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_a_template_saved_on_windows_reads_the_same(folder, encoding):
    path = folder / "layout.toml"
    clean = read_checked(path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert read_checked(path) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("layout", "schema_version = 1", "", "schema_version: is missing"),
        ("layout", "schema_version = 1", "schema_version = 2", "Upgrade tashif"),
        ("layout", '"ltr"', "“ltr”", "line 4.*straight quotes"),
        ("layout", "accent", "acent", "layout.acent: .*Did you mean `accent`"),
        ("layout", '"#143468"', '"navy"', "layout.accent: should be a colour"),
        ("layout", '"#143468"', '"#eeeeee"', "layout.accent: is too light"),
        ("layout", '"grid"', '"gird"', "layout.table: should be 'grid'.*found 'gird'"),
        ("layout", ', "price"', "", "layout.columns: should include price"),
        ("layout", "quantity =", "qty =", "labels.qty: is not a known key"),
        ("layout", '"Rate"', '"Rate 🧾"', "labels.price: Cannot draw"),
        ("layout", "logo.png", "gone.png", "layout.logo: .*gone.png: cannot be read"),
        ("layout", "logo.png", "form.toml", "layout.logo: .*not an image"),
        ("layout", "logo.png", "/srv/logo.png", "absolute path"),
        ("layout", "Carlito", "Arial", "fonts.latin: 'Arial' is neither.*Carlito"),
        ("layout", "Carlito", "Amiri", "fonts.latin: 'Amiri' is neither"),
        ("layout", "Carlito", "logo.png", "fonts.latin: logo.png: not a font"),
        ("layout", "[layout]", "[chat]\n[layout]", "exactly one of"),
        ("form", "date = [", "place = [", "needs a box for `date`"),
        ("form", "[705, 280, 1090, 346]", "[705, 280, 385, 66]", "form.boxes.date: .*not its size"),
        ("form", "[705, 280, 1090, 346]", "[705, 280, 1090]", "form.boxes.date: has too few"),
        ("form", "[705, 280, 1090, 346]", "[705, 280, 1300, 346]", "outside the scan"),
        (
            "form",
            "[705, 280, 1090, 346]",
            "[400, 280, 1090, 346]",
            "number: overlaps form.boxes.date",
        ),
        ("form", "rows = 8", "rows = 40", "rows are too low"),
        (
            "form",
            "printed = [",
            'printed = [{text = "x", box = [600, 1400, 700, 1440]},',
            "does not show",
        ),
        ("form", "printed = [", 'printed = [{txt = "x"},', r"form.printed\[1\].txt: .*`text`"),
    ],
)
def test_a_fault_is_named_with_its_file_and_key(folder, name, old, new, message):
    with pytest.raises(InputError, match=f"(?s){name}.toml.*{message}"):
        read_checked(changed(folder / f"{name}.toml", old, new))


def test_a_font_without_the_script_is_refused(tmp_path):
    (tmp_path / "latin.ttf").write_bytes(font_source("Roboto-Regular").read_bytes())
    with pytest.raises(InputError, match=r"latin\.ttf: has no Arabic letters, such as 'ا'"):
        read_design(arabic_font=tmp_path / "latin.ttf")


def test_printed_words_take_their_ink_from_the_scan(examples, order_page):
    page = page_of(order_page(0, "delivery_note", design=read_checked(examples / "form.toml")))
    words = printed_words(page)
    assert [word.text for word in words[:6]] == [
        "Dhow",
        "Trading",
        "LLC",
        "شركة",
        "الداو",
        "للتجارة",
    ]
    assert words[3].box.left > words[4].box.left > words[5].box.left
    for word in words:
        grey = cv2.cvtColor(page.image[word.box.slices], cv2.COLOR_RGB2GRAY)
        assert np.corrcoef(grey.ravel(), word.ink.ravel())[0, 1] < -0.98


def test_a_large_grey_noisy_scan_gives_the_same_words(folder, order_page):
    template = folder / "form.toml"
    clean = page_of(order_page(0, "delivery_note", design=read_checked(template)))
    scan = Image.open(folder / "blank-form.png").convert("L")
    scan = scan.resize((scan.width * 2, scan.height * 2)).rotate(0.1, Image.BILINEAR, fillcolor=255)
    grain = np.random.default_rng(0).normal(0, 6, (scan.height, scan.width))
    Image.fromarray((np.asarray(scan) * 0.8 + 20 + grain).clip(0, 255).astype(np.uint8)).save(
        folder / "scan.JPG"
    )
    text = re.sub(r"\b\d{2,}\b", lambda n: str(2 * int(n[0])), template.read_text("utf-8"))
    template.write_text(text.replace("blank-form.png", "scan.JPG"), "utf-8")
    page = page_of(order_page(0, "delivery_note", design=read_checked(template)))
    assert page.truth == clean.truth
    for word, twin in zip(printed_words(page), printed_words(clean), strict=True):
        assert np.abs(np.subtract(word.box, twin.box)).max() <= 3, word.text


@pytest.mark.parametrize("text", ["Customer", "الإجمالي", "Dhow Trading LLC", "Qty", "رقم"])
def test_text_left_undeclared_is_refused_with_a_box_that_mends_it(folder, text):
    template = folder / "form.toml"
    line = re.search(rf'{{ text = "{text}".*', template.read_text("utf-8"))[0]
    with pytest.raises(InputError, match="seems to have text at") as refusal:
        read_checked(changed(template, line, ""))
    box = re.search(r"\[[\d, ]+\]", str(refusal.value))[0]
    read_checked(changed(template, "printed = [", f'printed = [{{text = "{text}", box = {box}}},'))


def test_light_text_on_a_dark_ground_is_refused(folder):
    scan = Image.open(folder / "blank-form.png").convert("RGB")
    band = (40, 60, 450, 140)
    scan.paste(scan.crop(band).point(lambda level: 255 - level), band)
    ImageDraw.Draw(scan).rectangle(band, outline="black")
    scan.save(folder / "blank-form.png")
    with pytest.raises(InputError, match="light text on a dark ground"):
        read_checked(folder / "form.toml")


def test_a_value_too_long_for_its_box_is_refused_not_clipped(folder, order_page):
    design = read_checked(
        changed(folder / "form.toml", "[705, 280, 1090, 346]", "[705, 300, 760, 340]")
    )
    with pytest.raises(UndrawableError, match=r"date .* not fit its box at \[705, 300, 760, 340\]"):
        page_of(order_page(0, "delivery_note", design=design))


def test_preview_replaces_only_its_own_file(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    logo = (folder / "logo.png").read_bytes()
    assert main(["preview", "layout.toml"]) == main(["preview", "form.toml"]) == 0
    truths = capsys.readouterr().out
    assert "Received by" in truths
    assert re.search(r"\| No \| Code \|.*\| Unit \| Qty \| Rate \| Amount \|", truths)
    assert Image.open("preview.png").size == (1240, 1480)
    assert main(["preview", "layout.toml", "--out", "logo.png"]) == 2
    assert (folder / "logo.png").read_bytes() == logo


def test_preview_marks_undeclared_text_and_fails(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    changed(folder / "form.toml", '{ text = "Customer"', '# { text = "Customer"')
    assert main(["preview", "form.toml"]) == 2
    assert "marked in red in preview.png" in capsys.readouterr().err
    assert (np.asarray(Image.open("preview.png")) == (235, 0, 0)).all(axis=2).any()


@pytest.mark.parametrize("name", ["layout.toml", "form.toml"])
def test_a_build_words_its_documents_for_the_template(name, examples):
    design = read_checked(examples / name)
    names = ["delivery_note", "arabic_english_mixed", "chat"]
    job = generated_jobs(names, 0, design, builtin_catalogue(), None)
    records = records_part(read_records(examples / "records.csv").sample(4, 0), 0, design, SILENT)
    jobs = [*map(job, range(24)), *map(records.make, range(records.count))]
    documents = [each.source.document for each in jobs]
    chats = [document for document in documents if document.category == "chat_orders"]
    assert {chat.pages[0].format.direction for chat in chats} == {"ltr", "rtl"}
    for page in (d.pages[0] for d in documents if d.category != "chat_orders"):
        assert page.format.direction == "ltr"
        rows = [line for line in page.lines() if any(f.role == "item" for f in line.fields)]
        assert [row.fields[0].text for row in rows] == [str(n + 1) for n in range(len(rows))]


@pytest.mark.parametrize("column", ["item", "item_ar"])
def test_a_template_with_one_name_column_still_tells_the_items_apart(column, tmp_path):
    path = tmp_path / "narrow.toml"
    path.write_text(
        f'schema_version = 1\n[layout]\ncolumns = ["{column}", "quantity", "unit", "price"]'
    )
    items = Item("P-20", "pipe 20mm", "ماسورة"), Item("P-25", "pipe 25mm", "ماسورة")
    catalogue, design = Catalogue(items, builtin_catalogue().units), read_checked(path)
    (source,) = generated_jobs(["delivery_note"], 0, design, catalogue, None)(0).source.pages()
    original = source.draw(Recipe())
    assert lost_fields(parse(plain_text(original.page.truth), catalogue), original.answer) == ()


def test_a_value_shrinks_to_fit_its_box_but_not_below_the_stated_size(folder, order_page):
    sizes = set()
    for right in range(800, 900, 8):
        text = (folder / "form.toml").read_text("utf-8").replace("handwritten = true", "")
        (folder / "narrow.toml").write_text(
            text.replace("280, 1090, 346", f"296, {right}, 336"), "utf-8"
        )
        with suppress(UndrawableError):
            page = page_of(
                order_page(0, "delivery_note", design=read_design(folder / "narrow.toml"))
            )
            sizes.add(next(f for f in page.fields if f.role == "date").words[0].face.size)
    assert 22 <= min(sizes) <= 24 < max(sizes)


def test_a_value_is_written_beside_what_its_cell_has_printed(folder, order_page):
    scan = Image.open(folder / "blank-form.png").convert("RGB")
    scan.paste(scan.crop((47, 304, 93, 327)), (990, 565))
    scan.save(folder / "blank-form.png")
    declared = 'printed = [{text = "No.", box = [990, 565, 1036, 588]},'
    design = read_checked(changed(folder / "form.toml", "printed = [", declared))
    original = order_page(0, "delivery_note", design=design).draw(Recipe())
    assert f"| No. {original.answer['items'][0]['price']} |" in original.page.truth
