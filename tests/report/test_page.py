"""The page, in Chromium."""

import dataclasses

import pytest
from playwright.sync_api import expect

from tuner.report.comparison import compare
from tuner.report.folders import read_results
from tuner.report.page import render_page
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.result import EndToEnd, LengthResult, Skipped, Unsearched
from tuner.values.roofline import Roofline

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
    page.on(
        "request",
        lambda request: request.url.partition("#")[0] != path.as_uri() and faults.append(request.url),
    )

    def open_page(width=1400):
        results, old = read_results(tmp_path / "new"), tmp_path / "old"
        path.write_bytes(render_page(results, compare(read_results(old), results) if old.exists() else None))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def chart(page, name, card="#search-1"):
    element = page.locator(f"{card} [data-chart={name}]")
    element.scroll_into_view_if_needed()
    element.and_(page.locator(":not(:empty)")).wait_for()
    return element


def cells(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def test_a_search_shows_its_figures_charts_failures_and_entry(store, dispatch, show):
    store("new/a", dispatch())
    page = show()
    assert cells(page, "#summary td") == [
        *["matmul a · gfx942 · IREE 3.14.0", "measured", "2.50×", "250", "100", "100", "25.0% arithmetic"],
        *["1", "–", "config checked on the device", "written"],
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
    assert cells(page, ".tally") == ["2 of 18 trials failed."]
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
    assert cells(page, ".knobs li")[:2] == ["kind script", "checked on the device"]


def test_every_estimated_figure_and_chart_says_so(store, dispatch, show):
    store("new/a", dispatch(source=Source.ESTIMATED), dispatch("timed"))
    store("old/a", dispatch(source=Source.ESTIMATED, best_us=200.0))
    page = show()
    row = cells(page, "#summary td")
    assert row[1:7] == ["estimated", "≈ 2.50×", "≈ 250", "≈ 100", "≈ 100", "≈ 25.0% arithmetic"]
    assert row[9] == "config not checked"
    assert cells(page, "#comparison td")[1:7] == [
        "faster",
        "≈ -50.0%",
        "≈ 200",
        "≈ 100",
        "≈ +0.0%",
        "estimated",
    ]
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
    assert "default 250 µs" in chart(page, "progress", "#search-4").text_content()

    page.fill("#filter", "softmax")
    assert page.inner_text("#no-match") == "No dispatch matches “softmax”."
    page.fill("#filter", "")
    assert page.locator("#no-match").is_hidden()

    link = page.locator("#summary a", has_text="op9")
    link.click()
    expect(page.locator("#search-10 > summary")).to_be_in_viewport()
    expect(link).not_to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()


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
    texts = dict.fromkeys(("verdict", "entry", "layout", "dtype", "gain_note", "default_fault"), MARKUP)
    texts["roofline"] = Roofline(10**10, 10**6, 400.0, 2.0)
    result = dispatch(MARKUP, trials=tuple(trials), config=trials[0].config, **texts)
    about = dict.fromkeys(("target", "device", "iree_version", "date"), MARKUP)
    about |= {"iree_flags": (MARKUP,), "warnings": (MARKUP,), "skipped": (Skipped(MARKUP, MARKUP),)}
    about["unsearched"] = (Unsearched(MARKUP, MARKUP, 1, Source.MEASURED, 5.0),)
    for side in ("old", "new"):
        whole = EndToEnd(note=MARKUP, failed=side == "new", default_fault=MARKUP)
        store(f"{side}/<img src=x>\udce9", result, end_to_end=whole, **about)
        (tmp_path / side / "<img src=y>/studies").mkdir(parents=True)
    page = show()
    assert MARKUP in chart(page, "knobs").text_content()
    chart(page, "progress").evaluate("c => Plotly.Fx.hover(c, [{curveNumber: 0, pointNumber: 0}])")
    assert f"{MARKUP} = {MARKUP}0" in page.locator(".hovertext").text_content()
    chart(page, "roofline", "#models").evaluate("c => Plotly.Fx.hover(c, [{curveNumber: 1, pointNumber: 0}])")
    assert MARKUP in page.locator("#models .hovertext").text_content()
    assert page.locator("img, a:not([href^='#search-'])").count() == 0
    assert cells(page, "#summary a, .cause code, .entry pre") == [MARKUP] * 3


def test_a_model_opens_on_where_its_time_goes(model, show):
    model("new/a", warnings=("The device was busy.",))
    page = show()
    assert page.locator("main > section").first.get_attribute("id") == "models"
    assert cells(page, "#models .gain") == ["end to end 2,400 → 1,200 µs 2.00×"]
    assert cells(page, "#models tbody tr") == [
        "matmul 4 1,400 70.0% 400 40.0% 25.0% arithmetic 300 config checked on the device",
        "copy it has no root op 2 350 17.5% 350 35.0% 85.7% bandwidth 50.0 untuned",
        "norm a tie 1 250 12.5% 250 25.0% 20.0% bandwidth 200 untuned",
    ]
    assert cells(page, ".findings li") == [
        "Slowest now: matmul, with 40.0% of the time.",
        "Most left to gain: matmul, at most 300 µs at the card's arithmetic limit.",
        "Still untuned: 2 of 3 dispatches, with 60.0% of the time.",
        "Outside the dispatches: 200 µs of the end-to-end time, such as the runtime's work on the host.",
        "Outputs: the tuned model matches the reference.",
    ]
    assert cells(page, "#notes .prose:visible") == ["The device was busy.", "copy: it has no root op"]
    roof, marks = chart(page, "roofline").evaluate(
        "c => [c.data[0], c.data.slice(1).map(t => [t.name, t.x, t.y])]"
    )
    assert (roof["x"][1], roof["y"][1]) == (200, 400)
    assert marks == [["default", [10_000], [pytest.approx(10_000 / 350)]], ["config", [10_000], [100]]]


def test_a_model_that_was_wrong_or_never_ran_says_so(model, show):
    model("new/a", EndToEnd(1200.0, 1000.0, False, default_fault="9% differ"))
    model("new/b", EndToEnd(note="no device"))
    page = show()
    assert cells(page, ".outputs") == [
        "Outputs: the tuned model is wrong. The untuned model is wrong: 9% differ.",
        "Outputs: not checked. Note: no device.",
    ]
    assert cells(page, "#models .gain")[1] == "not run end to end"


def test_a_dynamic_entry_shows_its_time_over_the_lengths(store, dispatch, show):
    store("new/a", dispatch(by_length=(LengthResult(77, 25.0, 20.0), LengthResult(4096, 2500.0, 500.0))))
    page = show()
    lines = chart(page, "lengths").evaluate("c => c.data.map(t => [t.name, t.x, t.y])")
    assert lines == [["default", [77, 4096], [25, 2500]], ["best", [77, 4096], [20, 500]]]
    assert cells(page, ".lengths tbody tr")[1] == "4,096 2,500 500 5.00× The entry for every length"


def test_regressions_lead_the_page_and_a_deleted_spec_is_named(model, show):
    model("old/a")
    spec = model("new/a", EndToEnd(2400.0, 2400.0, True)).spec
    spec.unlink()
    page = show()
    assert page.locator("main > *").first.get_attribute("id") == "comparison"
    assert cells(page, "#regressions td")[:5] == [
        "a end to end gfx942 · a",
        "slower",
        "+100.0%",
        "1,200",
        "2,400",
    ]
    assert f"{spec} is missing" in page.inner_text("#missing")
    assert cells(page, "#summary td:last-child") == ["spec missing", "unchanged"]


def test_a_chart_without_data_says_why(store, dispatch, show):
    one = (Trial(0, None, Measurement(Status.OK, Source.MEASURED, 5.0), "mine.mlir"),)
    bare = {"default_us": None, "config": None, "entry": ""}
    failed, sharing = dispatch(trials=(), best_us=None, failed=True, **bare), dispatch(trials=())
    store("new/a", dispatch(trials=one, **bare), failed, sharing)
    page = show()
    assert "1 in all" in chart(page, "spread").text_content()
    assert "It takes 8 timed trials" in chart(page, "knobs").text_content()
    assert page.locator("#search-1 :is([data-chart=registers], .failures)").count() == 0
    assert chart(page, "progress", "#search-2").text_content() == "No trial has a time."
    assert "no trials of its own" in page.inner_text("#search-3")


def test_nothing_is_off_the_screen_at_any_width(store, dispatch, model, show):
    name = "main$async_dispatch_12_matmul_like_8192x51200x6400_f16xf16xf32"
    for side in ("old", "new"):
        model(f"{side}/{name}-mi300x-0123abcd")
        long = dispatch("x" * 200, verdict="v" * 300, entry="e" * 500)
        store(f"{side}/{'r' * 120}", dispatch(name, default_us=110_476.9), long, warnings=("w" * 300,))
    page = show(width=360)
    assert 280 < chart(page, "progress").locator("svg").first.bounding_box()["width"] < 360
    for width in (360, 1280, 1920):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator(".scroll").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    wraps = page.locator("#summary a", has_text=name).inner_html().split("<wbr>")
    assert "8192x51200x6400_" in wraps
