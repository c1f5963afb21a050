"""Usage: picture_matrix.py PAGE PICTURE. Takes the README's picture of the published matrix, in Chromium."""

import io
import json
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH = 1400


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
        # All columns would not fit, so it keeps those of the overall badge.
        kept = json.loads(Path(page_path).with_name("matrix.json").read_text())["overall"]
        for place, heading in enumerate(page.locator(".matrix thead th").all()[1:], 2):
            if not set(heading.locator("a").all_inner_texts()) & set(kept):
                page.add_style_tag(content=f".matrix tr > :nth-child({place}) {{ display: none }}")
        page.add_style_tag(content=".matrix { min-width: 0 }")
        shot = page.locator("#content").screenshot()
    # A palette makes it a third of the size.
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        picture_path
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
