"""A small set with known faults, the reports on it, and Chromium to open them in."""

import io
import shutil
from types import SimpleNamespace

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright

from tashif.cli.main import main
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import Annotation, Generator, Source
from tashif.dataset.writer import write_set

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
SCREENS = {"desktop": (1280, 800), "phone": (360, 740)}
HOSTILE = "</script><img src=x onerror=alert(1)>"
STEPS = [(0, "clean"), (1, "scan"), (2, "scan"), (1, "camera"), (2, "camera")]
PROSE = "The goods remain ours until they are paid for in full"
ROW = ["FD-2371", "عصير برتقال", "كرتون", "orange juice", "~~42.75~~ 44.75"]
ARABIC = f"أمر شراء التاريخ 2026-10-16\n\n| {' | '.join(ROW)} |\n|{'---|' * 5}"
SPANS = '<table><tr><td rowspan="2">tall</td><td colspan="2">wide</td></tr><tr><td>a</td><td>b</td></tr></table>'  # noqa: E501
COSTS = {"46.50": (200, 40, 40), "21.85": (40, 40, 200)}  # each is painted in its own colour


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def invoice(number):
    """A page's truth, annotation and image."""
    reference = f"SA44200000012345678912{number:02}"
    lines = [("Reference", reference, "reference")]
    lines += [
        (name, cost, f"{name.lower()}_cost")
        for name, cost in zip(("Rice", "Flour"), COSTS, strict=True)
    ]
    image = Image.new("RGB", (400, 300), "white")
    fields = []
    for line, (label, value, path) in enumerate(lines):
        top = 20 + 70 * line
        ImageDraw.Draw(image).rectangle((200, top, 320, top + 30), COSTS.get(value, "grey"))
        fields += [
            {"role": "label", "text": label, "polygon": box(20, top, 140, top + 30), "line": line},
            {
                "role": "value",
                "text": value,
                "polygon": box(200, top, 320, top + 30),
                "line": line,
                "path": path,
            },
        ]
    fields.append({"role": "note", "text": PROSE, "polygon": box(20, 240, 380, 270), "line": 3})
    truth = "\n".join([*(f"{label} {value}" for label, value, _ in lines), PROSE])
    annotation = {"key_values": {path: value for _, value, path in lines}, "fields": fields}
    return truth, annotation | {"reading": truth.replace("Rice", "Ricc"), "printed": truth}, image


def add(bundle, name, truth, annotation, image, category, **details):
    image.save(file := io.BytesIO(), "PNG")
    parts = file.getvalue(), ".png", truth, category, Source(name="test")
    bundle.add_sample(name, *parts, Annotation.model_validate(annotation), **details)


def trapped_pair(number):
    """A page on which a sum is wrong, and its twin."""
    bundle, name = Bundle(), f"t{number}"
    trapped = (
        {"trap": "wrong_sum", "bait": "48.50"},
        {"traps": ["wrong_sum"], "twin": f"{name}-twin"},
    )
    for id_, (marks, details) in (
        (name, trapped),
        (f"{name}-twin", ({"control": "wrong_sum"}, {})),
    ):
        truth, annotation, image = invoice(0)
        annotation["fields"][3] |= marks
        annotation["recipe"] = {"traps" if details else "controls": [{"name": "wrong_sum"}]}
        add(bundle, id_, truth, annotation, image, "invoices", document=name, **details)
    return bundle


def bundles():
    for number in range(12):
        bundle = Bundle()
        for rung, family in STEPS:
            details = {"document": f"d{number}", "rung": rung, "family": family, "error": 0.04}
            add(bundle, f"d{number}-r{rung}-{family}", *invoice(number), "invoices", **details)
        yield bundle
    # Most of its words are English, so only the boxes tell that it runs from right to left.
    cells = [
        {"role": "cell", "text": text, "polygon": box(320 - 70 * n, 20, 380 - 70 * n, 40)}
        for n, text in enumerate(ROW)
    ]
    bundle, blank = Bundle(), Image.new("L", (400, 300), 255)
    add(
        bundle,
        "arabic",
        f"{ARABIC}\n\n{PROSE}",
        {"fields": cells},
        blank,
        "orders",
        document="arabic",
    )
    yield bundle
    bundle = Bundle()
    escaped = HOSTILE.replace("<", "\\<")
    add(bundle, "odd #1 & 50%", f"{escaped}\n\n{SPANS}", {}, blank, HOSTILE, document="odd")
    yield bundle


def base_reply(name, truth):
    """A camera costs it words and, on rung 2, a cost. A scan costs it a letter."""
    if "camera" in name:
        truth = truth.replace("remain ours until", "rcmain")
        return truth.replace("46.50", "48.50") if "r2" in name else truth
    return truth.replace("goods", "gaods") if "scan" in name else truth.replace("كرتون", "كرنون")


def new_reply(name, truth):
    reply = base_reply(name, truth)
    return reply.replace("21.85", "27.85") if name.endswith("r1-scan") else reply


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A folder with the set, two models' results, and every kind of report."""
    home = tmp_path_factory.mktemp("site")
    root = home / "the set #1"
    write_set(root, Generator(command="build", seed=0), bundles())
    for model, reply in (("base", base_reply), ("new", new_reply)):
        (home / model).mkdir()
        for truth in (root / "ground_truth").iterdir():
            text = reply(truth.stem, truth.read_text(encoding="utf-8"))
            (home / model / truth.name).write_text(text, encoding="utf-8")
        outputs = ["--json", home / f"{model}.json", "--report", home / f"{model}.html"]
        assert run("eval", root, "--predictions", home / model, *outputs) == 0
    results = home / "base.json", home / "new.json"
    assert run("compare", *results, "--report", home / "compare.html") == 1
    assert run("report", *results, "--report", home / "models.html") == 0

    write_set(home / "trapped", Generator(command="build", seed=0), map(trapped_pair, range(6)))
    (home / "fooled").mkdir()
    for truth in (home / "trapped/ground_truth").iterdir():
        reply = invoice(0)[0]
        (home / "fooled" / truth.name).write_text(
            reply.replace("46.50", "48.50") if "twin" not in truth.name else reply
        )
    fooled = ["--predictions", home / "fooled", "--report", home / "traps.html"]
    assert run("eval", home / "trapped", *fooled) == 0

    pages = {path.stem: path for path in (*home.glob("*.html"), root / "index.html")}
    return SimpleNamespace(home=home, root=root, hostile=HOSTILE, costs=COSTS, run=run, **pages)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, "These tests need Chromium. `make test` installs it."
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module", params=SCREENS)
def window(request, browser):
    """One tab for all the tests of a screen, since opening one takes longer than most of them."""
    width, height = SCREENS[request.param]
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("dialog", lambda dialog: (page.faults.append("a script was run"), dialog.dismiss()))
    page.on("console", lambda said: "Policy" in said.text and page.faults.append(said.text))
    local = ("file:", "data:")
    page.on("request", lambda sent: sent.url.startswith(local) or page.faults.append(sent.url))
    yield page
    page.close()


@pytest.fixture
def visit(window):
    """Opens a file at an address, as a link from elsewhere would."""

    def open_at(path, address=""):
        window.goto("about:blank")
        window.goto(path.as_uri() + address)
        window.wait_for_selector("main[data-address]")
        return window

    yield open_at
    faults, window.faults = window.faults, []
    assert faults == []
