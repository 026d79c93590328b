"""How large the report on many pages is, and how soon it opens and filters in Chromium.

python benchmarks/report_speed.py SET REPLIES --pages 5000

A small set and its saved replies are repeated under new ids. Beside each time by the clock stands
the CPU time of the page's main thread, which other work on the machine hardly changes.
"""

import argparse
import shutil
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tashif.dataset.load import load_set
from tashif.evaluate.run import evaluate
from tashif.evaluate.stored_results import report

ROUNDS = 3
# Each step sets a control as typing would, and ends when the list has been drawn again.
CHANGE = """([name, value]) => new Promise(drawn => {
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(drawn)))
    .observe(document.querySelector("[role=status]"), {childList: true});
  const control = document.querySelector(`.filters [name=${name}]`);
  control.value = value;
  control.dispatchEvent(new Event("input", {bubbles: true}));
})"""
STEPS = {
    "samples": [("rung", "2"), ("rung", ""), ("sort", "best"), ("q", "4"), ("q", "45")],
    "values": [("verdict", "wrong"), ("q", "45")],
}


def repeated(source: Path, replies: Path, pages: int, scratch: Path) -> None:
    shutil.copytree(source, scratch / "set")
    (scratch / "replies").mkdir()
    manifest, samples = load_set(source).manifest, []
    for number, sample in enumerate(islice(cycle(manifest.samples), pages)):
        turn = number // len(manifest.samples)
        names = {"id": f"{sample.id}-{turn}", "document": f"{sample.document}-{turn}"}
        samples.append(sample.model_copy(update=names))
        shutil.copy(replies / f"{sample.id}.txt", scratch / "replies" / f"{names['id']}.txt")
    larger = manifest.model_copy(update={"samples": tuple(samples), "transcripts": ()})
    (scratch / "set/manifest.json").write_text(larger.model_dump_json(), encoding="utf-8")


def one_visit(browser, path: Path) -> dict[str, tuple[float, float]]:
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    times = {}

    def clocks() -> tuple[float, float]:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return time.perf_counter(), next(m["value"] for m in metrics if m["name"] == "TaskDuration")

    def note(step: str, start: tuple[float, float]) -> None:
        times[step] = tuple(now - then for now, then in zip(clocks(), start, strict=True))

    start = time.perf_counter(), 0.0  # the page's own clock starts with it
    page.goto(path.as_uri(), wait_until="commit")
    page.wait_for_selector("canvas[data-drawn]")
    note("open, to the first picture", start)
    page.wait_for_load_state()
    note("open, to the end of the file", start)
    for view, changes in STEPS.items():
        start = clocks()
        page.evaluate("view => location.hash = view", view)
        page.wait_for_selector(f'main[data-address="#{view}"]')
        note(f"show the {view}", start)
        for name, value in changes:
            start = clocks()
            page.evaluate(CHANGE, [name, value])
            note(f"{view}: {name}={value}", start)
    page.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--pages", type=int, default=5000)
    given = parser.parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        scratch = Path(folder)
        repeated(given.set, given.replies, given.pages, scratch)
        began = time.process_time()
        result = evaluate(scratch / "set", predictions=scratch / "replies")
        scored = time.process_time()
        report([result], path := scratch / "report.html", scratch / "set")
        print(
            f"CPU: {scored - began:.1f} s to score, {time.process_time() - scored:.1f} s to report"
        )
        sizes = len(result.to_json().encode()) / 1e6, path.stat().st_size / 1e6
        print("The result is {:.1f} MB, and the report {:.1f} MB".format(*sizes))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [one_visit(browser, path) for _ in range(ROUNDS)]
    for step in visits[0]:
        clock, cpu = (median(visit[step][part] for visit in visits) for part in (0, 1))
        print(f"{step:30} {1000 * clock:6.0f} ms {1000 * cpu:6.0f} ms of CPU")


if __name__ == "__main__":
    main()
