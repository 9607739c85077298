"""The page, in Chromium."""

import dataclasses

import pytest

from tuner.report.comparison import compare
from tuner.report.folders import read_results
from tuner.report.page import figure, render_page
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.result import EndToEnd, Skipped

CHARTS = ("progress", "spread", "knobs", "registers", "shared")
MARKUP = '</script></pre><img src=x onerror=alert(1)><a href="x">\'&amp;'


@pytest.fixture
def show(browser, tmp_path):
    """Opens the report of tmp_path/new, offline. An error, a dialog or any other request fails the test."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page, path, faults = context.new_page(), tmp_path / "index.html", []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))

    def open_page(width=1400):
        results, old = read_results(tmp_path / "new"), tmp_path / "old"
        path.write_bytes(render_page(results, compare(read_results(old), results) if old.exists() else None))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def chart(page, name, search=1):
    element = page.locator(f"#search-{search} [data-chart={name}]")
    element.scroll_into_view_if_needed()
    element.and_(page.locator(":not(:empty)")).wait_for()
    return element


def cells(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.01234, "0.0123"), (4.251, "4.25"), (212.3, "212"), (12564.02, "12,564"), (0.0, "0")],
)
def test_figure(value, text):
    assert figure(value) == text


def test_a_search_shows_its_figures_charts_failures_and_entry(store, dispatch, show):
    store("new/a", dispatch())
    page = show()
    assert cells(page, "#summary td")[:8] == [
        "matmul",
        "measured",
        "2.50×",
        "250",
        "100",
        "100",
        "25.0%",
        "18",
    ]

    progress = chart(page, "progress")
    assert progress.evaluate("c => c.data[1].y") == [400, 200, 200] + [100] * 14
    assert progress.evaluate("c => [c.layout.shapes[0].y0, c.data[2].x]") == [250, [3]]
    assert chart(page, "spread").evaluate("c => c.data.map(bars => bars.y)") == [[4, 4], [8]]
    assert chart(page, "knobs").evaluate("c => [c.layout.yaxis.ticktext[0], c.data[0].x]") == [
        "tile_m",
        [1, 0],
    ]
    assert chart(page, "registers").evaluate("c => c.data[0].x.slice(0, 4)") == [32, 64, 32, 128]
    assert chart(page, "shared").evaluate("c => c.data[0].x.slice(0, 4)") == [8, 16, 8, 32]
    assert cells(page, ".cause") == ["2 compile_failed · trial 16, 17 needs 131072 bytes of LDS"]
    assert "estimated" not in page.inner_text("body").lower()

    page.click(".entry .copy")
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == dispatch().entry


def test_each_kind_of_schedule_is_told_apart(store, dispatch, show):
    trials = list(dispatch().trials)
    trials[3] = dataclasses.replace(trials[3], config=Config(pipeline="Script"))
    store("new/a", dispatch(trials=tuple(trials), config=trials[3].config))
    page = show()
    traces = chart(page, "progress").evaluate("c => c.data.map(t => [t.name, t.marker?.symbol, t.x.length])")
    assert traces[:2] == [["config", "circle", 15], ["script", "diamond", 1]]
    assert cells(page, ".knobs li")[0] == "kind script"


def test_every_estimated_figure_and_chart_says_so(store, dispatch, show):
    store("new/a", dispatch(source=Source.ESTIMATED), dispatch("timed"))
    store("old/a", dispatch(source=Source.ESTIMATED, best_us=200.0))
    page = show()
    assert cells(page, "#summary td")[1:7] == ["estimated", "≈ 2.50×", "≈ 250", "≈ 100", "≈ 100", "≈ 25.0%"]
    assert cells(page, "#comparison td")[1:6] == ["estimated", "faster", "≈ -50.0%", "≈ 200", "≈ 100"]
    assert cells(page, ".gain") == ["≈ 250 → ≈ 100 µs ≈ 2.50×", "250 → 100 µs 2.50×"]
    assert "1 of these 2 results was not measured" in page.inner_text("#estimates")
    for name in CHARTS:
        text = chart(page, name).text_content()
        assert "ESTIMATED" in text
        assert "estimated time" in text


def test_sorting_filtering_and_opening_a_search_that_was_not_drawn_yet(store, dispatch, show):
    times = [9.0, 1000.0, None, 80.0, *[100.0] * 6]
    store("new/a", *(dispatch(f"op{n}", best_us=time_us) for n, time_us in enumerate(times)))
    page = show()
    page.click("#summary th:has-text('Best')")
    assert cells(page, "#summary td:nth-child(5)") == ["1,000", *["100"] * 6, "80.0", "9.00", "–"]
    page.click("#summary th:has-text('Best')")
    assert cells(page, "#summary td:nth-child(5)") == ["9.00", "80.0", *["100"] * 6, "1,000", "–"]

    page.fill("#filter", "OP3 gfx")
    assert cells(page, "#summary a:visible") == cells(page, ".search:visible > summary > b") == ["op3"]
    assert page.locator("#search-4 svg").count() == 0
    page.click("#summary a:visible")
    assert "default 250 µs" in chart(page, "progress", search=4).text_content()


def test_markup_in_any_text_stays_text(store, dispatch, show, tmp_path):
    trials = [
        dataclasses.replace(
            trial,
            config=Config({MARKUP: f"{MARKUP}{trial.number % 2}"}),
            label=MARKUP,
            measurement=dataclasses.replace(trial.measurement, error=MARKUP),
        )
        for trial in dispatch().trials
    ]
    texts = dict.fromkeys(("verdict", "entry", "layout", "dtype"), MARKUP)
    result = dispatch(MARKUP, trials=tuple(trials), config=trials[0].config, **texts)
    about = dict.fromkeys(("target", "device", "iree_version", "date"), MARKUP)
    about |= {"iree_flags": (MARKUP,), "warnings": (MARKUP,), "skipped": (Skipped(MARKUP, MARKUP),)}
    for side in ("old", "new"):
        store(f"{side}/<img src=x>\udce9", result, end_to_end=EndToEnd(note=MARKUP), **about)
        (tmp_path / side / "<img src=y>/studies").mkdir(parents=True)
    page = show()
    assert MARKUP in chart(page, "knobs").text_content()
    chart(page, "progress").evaluate("c => Plotly.Fx.hover(c, [{curveNumber: 0, pointNumber: 0}])")
    assert f"{MARKUP} = {MARKUP}0" in page.locator(".hovertext").text_content()
    assert page.locator("img, a:not([href^='#search-'])").count() == 0
    assert cells(page, "#summary a, .cause code, .entry pre") == [MARKUP] * 3


def test_a_model_s_own_time_stands_apart_with_what_was_skipped(store, dispatch, show):
    notes = {"warnings": ("The device was busy.",), "skipped": (Skipped("softmax", "nothing to tune"),)}
    store("new/a", dispatch(), end_to_end=EndToEnd(1200.0, 1000.0, False), **notes)
    store("new/b", dispatch(source=Source.ESTIMATED), end_to_end=EndToEnd(note="no device"))
    page = show()
    assert cells(page, "#models tr:first-child td")[:6] == [
        "a",
        "measured",
        "1.20×",
        "1,200",
        "1,000",
        "differ",
    ]
    assert cells(page, "#models tr:last-child td")[:6] == ["b", "not run", "–", "–", "–", "not checked"]
    assert cells(page, "#notes .prose:visible") == ["The device was busy.", "softmax: nothing to tune"]


def test_a_chart_without_data_says_why(store, dispatch, show):
    one = (Trial(0, None, Measurement(Status.OK, Source.MEASURED, 5.0), "mine.mlir"),)
    bare = {"default_us": None, "config": None, "entry": ""}
    failed, sharing = dispatch(trials=(), best_us=None, failed=True, **bare), dispatch(trials=())
    store("new/a", dispatch(trials=one, **bare), failed, sharing)
    page = show()
    assert "1 in all" in chart(page, "spread").text_content()
    assert "It takes 8 trials" in chart(page, "knobs").text_content()
    assert "reports no register count" in chart(page, "registers").text_content()
    assert chart(page, "progress", search=2).text_content() == "No trial has a time."
    assert "no trials of its own" in page.inner_text("#search-3")


def test_a_phone_never_scrolls_sideways(store, dispatch, show):
    for side in ("old", "new"):
        store(
            f"{side}/{'r' * 120}",
            dispatch("x" * 200, verdict="v" * 300, entry="e" * 500),
            warnings=("w" * 300,),
        )
    page = show(width=360)
    assert 280 < chart(page, "progress").locator("svg").first.bounding_box()["width"] < 360
    assert page.evaluate("document.documentElement.scrollWidth") == 360
