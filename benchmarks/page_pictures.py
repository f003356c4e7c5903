"""Remakes the pictures of the review page in docs/, from the demo's invented sample."""

import io
import tempfile
from pathlib import Path

from browser import chromium
from bunrui.flows.demo import demo
from PIL import Image

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo(Path(folder))
        [path] = Path(folder).rglob("review.html")
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.goto(path.as_uri())
            for key in ("n", "Enter", "Enter", "Enter", "Enter", "Enter", "Shift+3", "1"):
                page.keyboard.press(key)
            for _ in range(2):
                picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB").quantize(dither=Image.Dither.NONE)
                picture.save(DOCS / f"review-page.{page.get_attribute('html', 'lang')}.png", optimize=True)
                page.keyboard.press("l")


if __name__ == "__main__":
    main()
