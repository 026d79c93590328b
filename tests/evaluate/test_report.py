"""The report as a browser lays it out."""

import html
import json
import re
import shutil
import subprocess

import pytest

from tashif.evaluate.report.diff import marked_pair

HOSTILE = "<script>document.title='run'</script><img src=x onerror=alert(1)>"
ARABIC = "أرز بسمتي التاريخ 2026-10-16"

# The report runs no script, so a page around it does the measuring.
MEASURING_PAGE = """<!doctype html><meta charset="utf-8">
<iframe src="report.html" style="width: 1200px" onload="measure(this)"></iframe><pre></pre>
<script>
function measure(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const line = all(".truth .text div").find(line => line.textContent.includes("أرز"));
  function left(text) {
    const nodes = page.createTreeWalker(line, NodeFilter.SHOW_TEXT), range = page.createRange();
    while (nodes.nextNode() && !nodes.currentNode.data.includes(text));
    const at = nodes.currentNode.data.indexOf(text);
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + text.length);
    return range.getBoundingClientRect().left;
  }
  const overflow = width => {
    frame.style.width = width + "px";
    return page.documentElement.scrollWidth - page.documentElement.clientWidth;
  };
  document.querySelector("pre").textContent = JSON.stringify({
    text: page.body.innerText,
    scripts: all("script, [onerror]").length,
    addresses: all("[src], [href]").map(e => (e.src || e.href).slice(0, 5)),
    images: all("#worst img").map(image => image.naturalWidth),
    intervals: all("#rungs .interval").length,
    points: all("#rungs g:first-of-type circle").map(point => point.getBoundingClientRect().top),
    heat: all("#heat td[style]").map(cell => getComputedStyle(cell).backgroundColor),
    confusions: page.querySelector("#confusions tbody tr").innerText,
    marked: all("#worst article del, #worst article ins").map(mark => mark.textContent),
    lefts: ["أرز", "بسمتي", "2026", "16"].map(left),
    overflow: [1200, 400].map(overflow),
  });
}
</script>"""


def test_the_report_in_chromium(scored, order, tmp_path):
    browser = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if browser is None:
        pytest.skip("Chromium is not installed")
    truth = f"{order.text}\n{ARABIC}"
    misread = truth.replace("46.50", "48.50")
    replies = [truth, truth, misread, misread.replace("بسمتي", "بسمني") + html.escape(HOSTILE)]
    details = [
        {
            "document": str(n % 2),
            "rung": n // 2,
            "family": "scan" if n > 1 else "clean",
            "category": HOSTILE,
        }
        for n in range(4)
    ]
    report = tmp_path / "report.html"
    scored(
        [truth] * 4, replies, details, [order.annotation] * 4, report_file=report, min_accuracy=0.95
    )
    (tmp_path / "measure.html").write_text(MEASURING_PAGE, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files"]
    flags += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.run(
        [browser, *flags, "--dump-dom", (tmp_path / "measure.html").as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    ).stdout
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.S)[1]))

    assert seen["scripts"] == 0
    assert HOSTILE in seen["text"]
    assert "too few documents" in seen["text"]
    assert seen["addresses"] == ["data:"] * 2
    assert sorted(seen["images"]) == [22, 23]
    assert seen["intervals"] == 6
    assert seen["points"][0] < seen["points"][1]  # the damaged rung is drawn lower
    assert seen["heat"][0] == "rgb(255, 255, 255)" != seen["heat"][1]
    assert re.search(r"digit six.*digit eight", seen["confusions"], re.S)
    assert {"46.50", "48.50", "بسمتي", "بسمني"} <= set(seen["marked"])
    first, second, year, day = seen["lefts"]
    assert first > second > day > year  # words run right to left, the date as typed
    assert seen["overflow"] == [0, 0]


def test_a_line_in_both_scripts_runs_as_its_page_does():
    for heading, direction in (("أمر شراء رقم", "rtl"), ("Purchase order no.", "ltr")):
        page = f"{heading}\nFD-2371 عصير\nعصير juice"
        for side in marked_pair(page, page, case_blind=False):
            assert list(map(side.direction_of, side.lines)) == ["auto", direction, direction]


def test_a_report_of_transcripts_or_of_failures(
    small_ladder, make_set, make_replies, tashif, tmp_path
):
    extract = ["--task", "extract", "--inputs", "transcripts", "--engine", "builtins:str"]
    assert tashif("eval", small_ladder, *extract, "--report", "a.html").code == 0
    assert "<h4>Transcript</h4>" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (
        tashif(
            "eval", make_set(["a"]), "--predictions", make_replies([]), "--report", "a.html"
        ).code
        == 0
    )
    assert "no prediction file" in (tmp_path / "a.html").read_text(encoding="utf-8")
