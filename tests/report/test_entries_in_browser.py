"""Reading an entry in the browser: the sketch, views of the concordance, and stores in every state."""

import pytest

from tests.report.support import scripts_of, settled, visit, words_of
from wsd_spark import SAMPLE, Store

IN_VIEW = "el => (y => y >= 0 && y < innerHeight)(el.getBoundingClientRect().top)"


@pytest.fixture
def report(reported_store):
    return reported_store / "report.html"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_collocate_or_a_sense_leads_to_its_lines_and_the_address_keeps_the_view(
    page, report, reported_store
):
    visit(page, report, "court")
    senses = Store(reported_store).senses("court")
    examples = page.locator(".examples li").evaluate_all(
        "items => items.map(li => li.firstChild.data.trim())"
    )
    assert examples == [text for sense in senses for text in sense.examples[:3]]
    link = page.locator(".entry").last.locator("a").first
    collocate = link.text_content()
    link.click()
    settled(page)
    assert {text.lower() for text in texts(page, ".line mark")} == {collocate}
    assert page.locator(".line").count() == page.locator(f"[data-sense='{senses[-1].sense}'] .line").count()
    assert page.locator(".line").first.evaluate(IN_VIEW)

    page.locator("[name=order]").select_option("right")
    page.get_by_label("Whole lines").check()
    lines, address = texts(page, ".line"), page.url
    visit(page, report, "bank")
    page.go_back()
    settled(page)
    assert (page.url, texts(page, ".whole .line")) == (address, lines)

    page.locator(".sense a").first.click()
    settled(page)
    assert page.locator("#concordance [role=status]").text_content() == f"{senses[0].count} lines"


def test_the_filter_takes_whole_words_of_the_text(page, report):
    visit(page, report, "bank")
    for typed, marked in ("rive", set()), ("mpx", set()), ("RIVER", {"river"}), ("the riv*r", {"the river"}):
        page.get_by_label("Containing").fill(typed)
        assert {text.lower() for text in texts(page, ".line mark")} == marked
        assert bool(page.locator(".line").count()) == bool(marked)


def test_rare_collocates_have_lines_beyond_the_sample(page, own_store, wsd, monkeypatch):
    monkeypatch.setattr("wsd_spark.report.drawing._MOST_LINES", 10)
    monkeypatch.setattr("wsd_spark.report.drawing._LINES_PER_FURTHER", 5)
    monkeypatch.setattr("wsd_spark.report.pages.edition", lambda: "with fewer lines")
    wsd("report", own_store)
    court, sketch = words_of(own_store)["court"], Store(own_store).table("sketch", words="court")
    visit(page, own_store / "report.html", "court")
    assert (
        f"{len(court['lines']['sense'])} of 104 lines"
        in page.locator("#concordance .hint").first.text_content()
    )
    rare = sketch.query("sense == 1 and count == 2 and relation != 'pattern'")["collocate"]
    rare = sorted(set(rare) & set(texts(page, ".entry:first-of-type a")))
    assert len(rare) > 1
    for collocate in rare:
        page.locator(".entry").first.get_by_role("link", name=collocate, exact=True).first.click()
        settled(page)
        assert page.locator(".line").count() >= 2
        assert (
            f"concordance STORE court --sense 1 --near {collocate} "
            in page.locator("#concordance code").text_content()
        )


def test_a_whole_line_reads_in_order_and_the_focus_stays_on_the_screen(page, report):
    visit(page, report, "court")
    page.locator(".more").first.click()
    assert page.locator(":focus").evaluate(IN_VIEW)
    page.get_by_label("Whole lines").check()
    page.set_viewport_size({"width": 800, "height": 700})
    gaps = page.locator(".line").evaluate_all(
        """lines => lines.map(line => {
            const [left, match] = [...line.cells].map(cell => [...cell.getClientRects()]);
            return match[0].top - (left.at(-1)?.top ?? match[0].top) })"""
    )
    assert min(gaps) > -5
    assert page.locator(".line .left").first.evaluate("el => getComputedStyle(el).display") == "inline"
    page.locator(".line").nth(20).click()
    scrolled = page.evaluate("scrollY")
    page.keyboard.type("/ban")
    assert page.evaluate("scrollY") == scrolled > 0
    page.keyboard.press("Enter")
    settled(page)
    assert page.locator("h1:focus").evaluate("el => getComputedStyle(el).outlineStyle") == "none"


def test_a_word_that_is_not_there_gets_near_spellings_and_the_way_to_add_it(page, report):
    visit(page, report)
    settings = " ".join(texts(page, "#settings dd"))
    assert not [
        word for word in settings.split() if len(word) >= 16 and set(word) <= set("0123456789abcdef;")
    ]
    for typed, near in ("cuort", ["court"]), ("water plant", ["plant", "water"]), ("zebra", []):
        page.get_by_label("Find a word").fill(typed)
        assert sorted(texts(page, "#matches bdi")) == near
    assert "induce STORE --add --targets zebra" in page.locator("#matches code").text_content()
    visit(page, report, "strik")
    assert texts(page, "#word a bdi") == ["strike"]
    visit(page, report, "CAFE")
    assert texts(page, "#word h1 bdi") == ["café"]


def test_an_edited_store_is_outdated_and_then_curated_and_a_page_outlives_its_charts(page, own_store, wsd):
    wsd("curate", "name", own_store, "court", 1, "the <b>first")
    wsd("curate", "hide", own_store, "court", 2)
    visit(page, own_store / "report.html")
    assert page.locator("#outdated").is_visible()
    wsd("report", own_store)
    (scripts_of(own_store)[0].parent / "plotly.js").unlink()
    page.goto("about:blank")
    visit(page, own_store / "report.html", "court")
    assert not page.locator("#outdated").is_visible()
    assert texts(page, ".entry h3 bdi")[0] == "the <b>first"
    assert "2" not in texts(page, ".entry .chip")
    assert "plotly.js is missing" in page.locator("#map .fault").text_content()
    assert page.locator(".line").first.is_visible()


def test_stores_without_tags_or_senses_and_text_from_right_to_left(page, in_process, wsd, tmp_path):
    river, money = "הילד ישב על גדה ליד נהר רחב ומים קרים", "הבנק פתח סניף חדש על גדה עם כסף והלוואה"
    lines = [f"{number} {sentence} {number * 7}." for number in range(30) for sentence in (river, money)]
    (tmp_path / "hebrew.txt").write_text("\n".join(lines), encoding="utf-8")
    store = tmp_path / "store"

    def reported(*command):
        wsd(*command)
        wsd("report", store)
        page.goto("about:blank")
        visit(page, store / "report.html", "גדה")

    reported("count", tmp_path / "hebrew.txt", min(SAMPLE.glob("*.sgml")), "--out", store)
    assert texts(page, "#word h2") == ["Collocations"]
    wsd("embed", store)
    reported("induce", store, "--targets", "גדה")
    assert "example" in texts(page, ".sense dt")
    assert not page.locator("#sketch, #concordance").count()
    reported("tag", store)
    page.locator("#sketch").get_by_role("link", name="נהר").first.click()
    settled(page)
    for _ in "aligned", "whole":
        before, after = (
            page.locator(f".line .{side}").first.bounding_box()["x"] for side in ("left", "right")
        )
        assert before > after
        page.get_by_label("Whole lines").check()
    assert set(texts(page, ".line mark")) == {"נהר"}


def test_a_loading_word_says_so_and_a_narrow_chart_labels_its_last_period(page, report):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("about:blank")
    visit(page, report)
    note = page.evaluate(
        "() => { history.replaceState(null, '', '#word=court'); navigate(); return loadingNote.innerText }"
    )
    assert note == "Loading court…"
    settled(page)
    assert not page.locator("#loading").is_visible()
    last = page.locator("#shares .xtick text").last
    assert last.text_content() == texts(page, "#shares td:first-child")[-1]
    assert last.evaluate(
        "el => el.getBoundingClientRect().right <= el.closest('svg').getBoundingClientRect().right"
    )
