"""The viewer as a user meets it, on a desktop and on a phone."""

import io
import json
import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tashif import evaluate_set
from tashif.dataset import index
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import Annotation, Generator
from tashif.dataset.writer import write_set

RELEASED = Path(__file__).parents[1] / "api" / "fixtures" / "v1"
VIEWS = [
    ("base", "#overview"),
    ("base", "#values"),
    ("base", "#samples?family=clean"),
    ("base", "#breakdown"),
    ("base", "#sample?id=arabic"),
    ("traps", "#sample?id=t3&value=reference"),
    ("compare", "#overview"),
    ("models", "#overview"),
    ("index", "#ladders?q=d1"),
    ("index", "#sample?id=d3-r2-camera"),
]
LEFT_OF = """(root, text) => {
  const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
  while (nodes.nextNode() && !nodes.currentNode.data.includes(text));
  const at = nodes.currentNode.data.indexOf(text);
  range.setStart(nodes.currentNode, at);
  range.setEnd(nodes.currentNode, at + text.length);
  return range.getBoundingClientRect().left;
}"""


def choose(page, name, option):
    if not page.locator(f"select[name={name}]").is_visible():
        page.get_by_text("Filters").click()
    page.select_option(f"select[name={name}]", label=option)


def listed(page):
    return page.locator("[data-sample]").evaluate_all("all => all.map(a => a.dataset.sample)")


def showing(page, name):
    expect(page.locator(".sample-name")).to_have_text(name)


def colour_of(crop):
    expect(crop).to_have_attribute("data-drawn", "")
    picture = Image.open(io.BytesIO(crop.screenshot())).convert("RGB")
    return picture.getpixel((picture.width // 2, picture.height // 2))


def test_every_sample_is_reached_through_the_list(site, visit):
    page = visit(site.base)
    page.get_by_role("link", name="Samples", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("62 samples")
    first = listed(page)
    assert first[0].endswith("r2-camera")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2")
    assert len({*first, *listed(page)}) == 62

    choose(page, "family", "scan")
    expect(page.get_by_role("status")).to_have_text("24 samples")
    page.get_by_role("searchbox").fill("d11")
    expect(page.get_by_role("status")).to_have_text("2 samples")
    assert listed(visit(site.base, "#" + page.url.partition("html#")[2])) == [
        "d11-r1-scan",
        "d11-r2-scan",
    ]
    assert listed(visit(site.base, "#samples?sort=best"))[0].endswith("clean")
    assert len(listed(visit(site.base, "#samples?q=48.50"))) == 12


def test_a_wrong_value_is_named_beside_its_crop_truth_and_reading(site, visit):
    page = visit(site.base)
    page.get_by_role("link", name="Wrong values").click()
    row = page.locator(".values tbody tr").first
    expect(row).to_contain_text(re.compile(r"rice_cost.*d0-r2-camera.*46\.50.*48\.50wrong"))
    assert row.locator("mark").all_inner_texts() == ["6", "8"]
    assert colour_of(row.locator("canvas")) == site.costs["46.50"]
    row.get_by_role("link").click()
    showing(page, "d0-r2-camera")
    expect(page.locator("polygon.bad.chosen")).to_have_attribute("data-value", "rice_cost")
    expect(page.locator("tr.chosen")).to_be_in_viewport()
    assert page.locator(".truth mark").all_inner_texts() == ["46.50", "remain ours until"]
    assert page.locator(".reading mark").all_inner_texts() == ["48.50", "rcmain"]


def test_a_wrong_value_is_marked_only_where_that_costs(site, visit, tmp_path):
    given = {"reference": "sa44 2000 0001 2345 6789 1207", "rice_cost": "٤٨٫٥٠"}
    replies = {"d0-r0-clean": given | {"flour_cost": "21. 85"}}
    options = {"task": "extract", "limit": 1, "report_file": tmp_path / "report.html"}
    evaluate_set(site.root, predictions=replies, **options)
    page = visit(options["report_file"], "#values")
    rows = page.locator(".values tbody tr")
    expect(rows).to_have_count(3)
    marks = sorted(row.locator("mark").all_text_contents() for row in rows.all())
    assert marks == [[" "], ["0", "7"], ["6", "٨"]]


@pytest.mark.parametrize("kind", ["base", "index"])
def test_cells_in_two_scripts_and_a_struck_price_stand_as_on_the_page(site, visit, kind):
    page = visit(getattr(site, kind), "#sample?id=arabic")
    truth = page.locator(".truth")
    for texts in (["FD", "عصير", "برتقال", "كرتون", "orange"], ["أمر", "التاريخ", "-16", "2026"]):
        lefts = [truth.evaluate(LEFT_OF, text) for text in texts]
        assert lefts == sorted(lefts, reverse=True)
    assert truth.evaluate(LEFT_OF, "orange") < truth.evaluate(LEFT_OF, "juice")
    assert truth.locator("s").all_inner_texts() == ["42.75"]
    assert "~" not in truth.inner_text()
    assert "line-through" in truth.locator("s").evaluate("s => getComputedStyle(s).textDecoration")


def test_the_index_ties_true_values_to_boxes(site, visit):
    page = visit(site.index)
    page.locator('[data-sample="d1-r1-scan"]').click()
    rows = page.locator(".values tbody tr")
    expect(rows).to_contain_text(
        ["referenceSA4420000001234567891201", "rice_cost46.50", "flour_cost21.85"]
    )
    assert colour_of(rows.last.locator("canvas")) == site.costs["21.85"]
    rows.last.get_by_role("button").click()
    expect(page.locator("polygon.chosen")).to_be_in_viewport()
    box, image = (page.locator(name).bounding_box() for name in ("polygon.chosen", ".page img"))
    middle = (box["x"] + box["width"] / 2 - image["x"], box["y"] + box["height"] / 2 - image["y"])
    assert [n * 400 / image["width"] for n in middle] == pytest.approx([260, 175], abs=2)
    page.locator('polygon[data-value="reference"]').click()
    expect(page.locator("tr.chosen")).to_contain_text("SA4420000001234567891201")


def test_the_first_screen_has_findings_with_pictures_and_links(site, visit):
    page = visit(site.base)
    finding = page.locator(".finding", has_text="Camera damage hurts most.")
    expect(finding).to_contain_text(re.compile(r"On the same documents and rungs: scan \+\d"))
    expect(page.locator(".finding").first.locator("canvas")).to_be_in_viewport()
    assert colour_of(finding.locator("canvas")) == site.costs["46.50"]
    expect(page.locator("main")).to_contain_text("Errors rise from rung 1 on.")
    assert all(len(meaning) > 20 for meaning in page.locator(".metrics dd.quiet").all_inner_texts())
    expect(page.locator(".metrics")).to_contain_text("Characters wrong, left out or added")
    finding.get_by_role("link", name="See these").click()
    expect(page.get_by_role("status")).to_have_text("24 samples")
    assert all(name.endswith("camera") for name in listed(page))


def test_report_and_index_give_one_figure_and_say_why_the_other_differs(site, visit):
    page = visit(site.base, "#sample?id=d2-r2-camera")
    said = page.locator(".search-error").inner_text()
    assert re.search(r"was 4\.0%.*raw page", said)
    page.get_by_role("link", name="This sample in the set's index").click()
    expect(page.locator("h1")).to_have_text("Tashif set")
    showing(page, "d2-r2-camera")
    assert page.locator(".search-error").inner_text() == said


def test_the_keys(site, visit):
    page = visit(site.base, "#samples?q=d4")
    first, second, *_ = listed(page)
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for _ in range(12):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.dataset.sample"):
            break
    page.keyboard.press("Enter")
    showing(page, first)
    for key, name in (("ArrowRight", second), ("ArrowLeft", first), ("[", "d4-r1-camera")):
        page.keyboard.press(key)
        showing(page, name)

    image = page.locator(".page img")
    width = image.bounding_box()["width"]
    page.get_by_role("button", name="Enlarge").click()
    assert image.bounding_box()["width"] > 2 * width
    for _ in range(2):
        page.keyboard.press("Tab")
    assert page.evaluate("!!document.activeElement.closest('.facts')")
    page.keyboard.press("Escape")
    assert image.bounding_box()["width"] == width
    page.keyboard.press("Escape")
    expect(page.locator('[data-sample="d4-r1-camera"]')).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("d4")


@pytest.mark.parametrize(("kind", "address"), VIEWS)
def test_a_view_fits_the_screen_and_passes_axe(site, visit, kind, address):
    page = visit(getattr(site, kind), address)
    expect(page.get_by_role("alert")).to_have_count(0)
    beyond = """[...document.querySelectorAll("main, main *:not(.scroll *)")]
        .filter(each => each.getBoundingClientRect().right > innerWidth + 1).length"""
    assert page.evaluate(beyond) == page.evaluate("document.body.scrollWidth - innerWidth") == 0
    page.emulate_media(color_scheme="dark" if page.viewport_size["width"] < 700 else "light")
    found = Axe().run(page).response["violations"]
    serious = [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]
    assert serious == []


def test_a_trapped_page_stands_beside_its_twin(site, visit):
    page = visit(site.traps)
    finding = page.locator(".finding").first
    expect(finding).to_contain_text(
        re.compile(r"wrong_sum breaks it: 100\.0%.*interval \+100\.0.*bait on 6")
    )
    finding.locator(".example").click()
    expect(page.locator(".page img")).to_have_count(2)
    own, twin = (image.bounding_box() for image in page.locator(".page img").all())
    assert own["x"] < twin["x"]
    assert own["y"] == twin["y"]
    expect(page.locator("[data-label=twin]").first).to_have_text("46.50right")
    expect(page.locator("[data-label=truth]").first).to_have_text("46.50bait: 48.50")


def test_a_comparison_shows_what_got_worse_with_both_readings(site, visit):
    page = visit(site.compare)
    expect(page.locator(".verdict")).to_contain_text(
        "FAIL: worse than the limits allow in invoices"
    )
    page.get_by_role("link", name="See 12 values").click()
    expect(page.get_by_role("status")).to_have_text("12 values")
    row = page.locator(".values tbody tr").first
    expect(row.locator("td")).to_have_text(["", "21.85", "21.85right", "27.85wrong"])
    row.get_by_role("link").click()
    expect(page.locator(".reading .paper")).to_contain_text(["21.85", "27.85"])
    assert all(
        name.endswith("r1-scan") for name in listed(visit(site.compare, "#samples?only=worse"))
    )


def test_several_results_stand_in_one_table(site, visit):
    page = visit(site.models)
    rows = page.locator(".models tbody tr")
    expect(rows).to_contain_text(["base", "new"])
    assert rows.first.locator(".best").count() > rows.last.locator(".best").count() == 0
    expect(page.locator("main")).to_contain_text("base has the fewest characters wrong.")
    expect(visit(site.models, "#values?model=1").get_by_role("status")).to_have_text("24 values")


@pytest.mark.parametrize("kind", ["base", "index"])
def test_text_stays_text(site, visit, kind):
    page = visit(getattr(site, kind), "#samples?q=odd")
    expect(page.locator("tbody")).to_contain_text(site.hostile)
    page.locator("[data-sample]").click()
    showing(page, "odd #1 & 50%")
    expect(page.locator(".truth")).to_contain_text(site.hostile)
    expect(page.locator(".page img")).to_have_attribute("src", re.compile("^file:.*odd%20%231"))
    expect(page.locator('.truth td[rowspan="2"], .truth td[colspan="2"]')).to_have_text(
        ["tall", "wide"]
    )
    assert page.locator("[onerror]").count() == 0


def test_a_report_sent_on_without_its_set_keeps_its_pictures(site, visit, tmp_path):
    page = visit(Path(shutil.copy(site.base, tmp_path)), "#values")
    assert colour_of(page.locator("canvas").first) == site.costs["46.50"]


def test_a_wrong_address_or_a_lost_file_is_explained(site, visit, tmp_path):
    expect(visit(site.base, "#sample?id=gone").get_by_role("alert")).to_contain_text("called gone")
    expect(visit(site.base, "#samples?family=fax").locator("main")).to_contain_text(
        "Nothing matches"
    )
    alone = visit(Path(shutil.copy(site.index, tmp_path)))
    expect(alone.get_by_role("alert")).to_contain_text("Keep this page in its set's folder")


def test_a_result_of_the_first_release_is_shown(site, visit, tmp_path):
    stored = json.loads((RELEASED / "result.json").read_bytes())
    assert site.run("report", RELEASED / "result.json", "--report", tmp_path / "r.html") == 0
    page = visit(tmp_path / "r.html")
    expect(page.locator(".metrics b").first).to_have_text(f"{stored['overall']['cer']:.1%}")
    expect(page.locator("main")).to_contain_text("--predictions")
    page = visit(tmp_path / "r.html", "#samples")
    assert sorted(listed(page)) == sorted(sample["id"] for sample in stored["samples"])
    page.locator("[data-sample]").first.click()
    expect(page.locator(".page img")).to_be_visible()
    expect(page.locator("polygon").first).to_be_attached()


def test_transcripts_whole_documents_and_lost_replies_are_shown(site, visit, tmp_path):
    (tmp_path / "none").mkdir()
    extract = ["eval", RELEASED / "set", "--task", "extract", "--report", tmp_path / "r.html"]
    for options, words in (
        (["--inputs", "transcripts", "--engine", "builtins:str"], "transcript given"),
        (["--whole-documents", "--predictions", tmp_path / "none"], "no prediction file"),
    ):
        site.run(*extract, *options)
        page = visit(tmp_path / "r.html")
        page.locator(".example").first.click()
        expect(page.locator("main")).to_contain_text(words)


def test_a_large_sets_index_finds_an_entry_in_its_last_file(visit, tmp_path, monkeypatch):
    def transcript(number):
        bundle, details = Bundle(), {"document": f"d{number}", "rung": 1, "family": "human"}
        bundle.add_transcript(f"t{number}", f"text {number}", Annotation(), **details)
        return bundle

    monkeypatch.setattr(index, "ROWS_IN_LIST", 40)
    write_set(tmp_path, Generator(command="paper"), map(transcript, range(101)))
    assert len(list((tmp_path / "index").iterdir())) == 3 + 3
    page = visit(tmp_path / "index.html", "#sample?id=t100")
    expect(page.locator(".paper")).to_have_text("text 100")


def test_the_browser_knows_every_style(window):
    sheets = (files("tashif.viewer") / "styles").iterdir()
    text = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    styles = re.findall(r"^ +([a-z-]+):\s([^;{]+);", text, re.MULTILINE)
    assert len(styles) > 300
    assert window.evaluate("all => all.filter(each => !CSS.supports(...each))", styles) == []
    assert set(re.findall(r"var\((--[\w-]+)", text)) - dict(styles).keys() == {"--share", "--shape"}
