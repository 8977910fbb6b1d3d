"""Measures the default practice page: `python tests/benchmarks/page.py`."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import chalkwork

# Counts from the start of navigation to the first frame with a problem in it and its font loaded.
WATCH = """window.firstProblem = new Promise((resolve) => {
    const look = () => document.querySelector("article")
        ? document.fonts.ready.then(() => requestAnimationFrame(() => resolve(performance.now())))
        : requestAnimationFrame(look);
    look();
})"""


def load(browser, path):
    """Milliseconds to the first problem in a fresh profile, and each family's number of variants."""
    with browser.new_page() as page:
        page.add_init_script(WATCH)
        page.goto(path.as_uri())
        milliseconds = page.evaluate("firstProblem")
        return milliseconds, page.evaluate("Object.values(data.families).map((family) => family.variants.length)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        chalkwork.practice(seed=1).save(folder)
        path = Path(folder, "practice.html")
        print(f"{path.stat().st_size / 1e6:.2f} MB, built in {time.process_time() - start:.0f} s of CPU time")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            times, counts = zip(*(load(browser, path) for _ in range(5)), strict=True)
        print(f"{len(counts[0])} families, at least {min(counts[0])} variants of each")
        print(f"first problem: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms of 5 loads")
