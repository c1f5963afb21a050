"""Usage: picture_matrix.py PAGE PICTURE. Takes the README's picture of the published matrix, in Chromium."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH = 1640


def main(page_path: str, picture_path: str) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000})
        page.goto(Path(page_path).absolute().as_uri())
        page.wait_for_selector("body[data-ready]")
        # The legend, the modes of the first op, and a row for each other op.
        page.add_style_tag(
            content="#content .fine, .matrix tr.op ~ tr.op ~ tr:not(.op) { display: none }"
            "#content { padding: 4px 12px 12px }"
        )
        shot = page.locator("#content").screenshot()
    # A palette makes it a third of the size.
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        picture_path
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
