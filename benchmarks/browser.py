"""The Chromium on the PATH, for the review page's tests, its benchmark and its picture."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

# Chromium would otherwise call home. Playwright itself turns off its updates, sync and background requests.
_QUIET = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]


@contextmanager
def chromium() -> Iterator[Browser]:
    if not CHROMIUM:
        raise SystemExit("There is no chromium on the PATH.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom the sandbox does not start
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET, chromium_sandbox=not is_root)
