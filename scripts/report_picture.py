"""Takes the manual's picture of the report: its first screen, in Chromium.

python scripts/report_picture.py out/demo-report.html docs/report.png
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WIDTH = 1280


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("picture", type=Path)
    given = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1000})
        page.goto(given.report.resolve().as_uri())
        scores = page.wait_for_selector(".metrics").bounding_box()
        page.wait_for_selector("canvas:not([data-drawn])", state="detached")
        height = scores["y"] + scores["height"] + 12
        page.screenshot(path=given.picture, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


if __name__ == "__main__":
    main()
