"""Retakes docs/images/dashboard.png from the runs in results/curated.

The picture holds the first rows of the models' tables, and the charts of one search.

    python benchmarks/report_screenshot.py [--show NAME] [--runs DIR] [--image FILE]
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tuner.errors import InputError
from tuner.files.writing import write_atomically
from tuner.report.folders import Results, read_results
from tuner.report.page import render_page
from tuner.values.measurement import Source

ROOT = Path(__file__).parents[1]
WIDTH = 1440
# As in a low window, a table scrolls after its first rows.
STYLE = (
    ".scroll {{ max-height: 262px }}"
    " section:has(#summary), #notes, .search:not(#search-{0}) {{ display: none }}"
)


@contextmanager
def chromium() -> Iterator[Browser]:
    """Playwright's own flags turn off background networking, updates and sync."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program or sys.exit("chromium is not on PATH"),
            args=["--disable-gpu", "--disable-quic", "--disable-lcd-text"],
            chromium_sandbox=os.geteuid() != 0,
        )


def search_to_show(results: Results, name: str) -> int:
    """Of the searches with `name` in their workload or run, the longest. Measured ones come first."""
    ranks = {
        number: (row.result.source is Source.MEASURED, len(row.result.trials))
        for number, row in enumerate(results.rows, start=1)
        if name in row.result.name or name in row.run.name
    }
    if not ranks:
        raise InputError(f"no workload or run in {results.folder} has {name!r} in its name")
    return max(ranks, key=ranks.__getitem__)


def screenshot(results: Results, number: int) -> bytes:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page_file = Path(scratch) / "index.html"
        page_file.write_bytes(render_page(results))
        page = browser.new_page(viewport={"width": WIDTH, "height": 2400})
        page.goto(page_file.as_uri())
        page.add_style_tag(content=STYLE.format(number))
        search = page.locator(f"#search-{number}")
        search.evaluate("shown => shown.open = true")
        page.locator("[data-chart]:empty:visible").first.wait_for(state="detached")
        charts = search.locator(".charts").bounding_box()
        return page.screenshot(
            clip={"x": 0, "y": 0, "width": WIDTH, "height": charts["y"] + charts["height"] + 10}
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=Path, default=ROOT / "results/curated")
    parser.add_argument("--image", type=Path, default=ROOT / "docs/images/dashboard.png")
    parser.add_argument(
        "--show", default="h200-lengths", help="part of the name of the workload or run to open"
    )
    options = parser.parse_args()
    try:
        results = read_results(options.runs)
        image = screenshot(results, search_to_show(results, options.show))
    except InputError as error:
        sys.exit(str(error))
    write_atomically(options.image, image)
    print(f"{options.image}: {len(image) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
