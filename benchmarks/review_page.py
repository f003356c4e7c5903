"""Times a review page in Chromium: opening it, and from a key or a search to the frame that shows its effect.

Make the page first, as with `bunrui classify batch.csv --out result.html`.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from browser import chromium
from playwright.sync_api import Browser, Page

OPENINGS, PRESSES = 5, 100
KEYS = {"next document": "j", "decide": "Enter", "undo": "u", "sort": "o"}
QUERIES = ("装置", "の", "車両 制御", "存在しない語句")

# A task that is queued in a frame's callback runs once that frame is painted.
_STOPWATCH = """
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    window.opened = new Promise((done) => addEventListener("DOMContentLoaded", () => done(painted())));
    for (const type of ["keydown", "input"]) {
        addEventListener(type, ({ timeStamp }) => { window.lag = painted().then((now) => now - timeStamp) }, true);
    }
"""


def opened(browser: Browser, path: Path) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(_STOPWATCH)
    page.goto(path.resolve().as_uri())
    return page


def opening(browser: Browser, path: Path) -> float:
    with opened(browser, path) as page:
        return page.evaluate("window.opened")


def press(page: Page, key: str) -> float:
    page.keyboard.press(key)
    return page.evaluate("window.lag")


def search(page: Page, query: str) -> float:
    page.fill("#search", query)
    return page.evaluate("window.lag")


def report(job: str, milliseconds: list[float]) -> None:
    print(f"| {job} | {median(milliseconds):,.0f} ms | {max(milliseconds):,.0f} ms |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    path = parser.parse_args().page
    with chromium() as browser:
        page = opened(browser, path)
        print(f"{path.stat().st_size / 1e6:.1f} MB, {page.inner_text('#progress').strip()}\n")
        print("| Job | Median | Slowest |\n|---|---|---|")
        for job, key in KEYS.items():
            report(job, [press(page, key) for _ in range(PRESSES)])
        report("search", [search(page, query) for query in QUERIES * 3])
        page.close()
        report("open", [opening(browser, path) for _ in range(OPENINGS)])


if __name__ == "__main__":
    main()
