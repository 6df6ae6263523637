"""The report as a reader meets it: opened from disk in headless Chromium, with the network off."""

import csv
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

from tests.report.support import MARKUP, scripts_of, settled, visit
from wsd_spark import Store


@pytest.fixture
def report(reported_store):
    return reported_store / "report.html"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_the_start_page_is_one_small_file_and_a_word_loads_when_asked_for(page, report, reported_store):
    loaded = []

    def note(request):
        loaded.append(Path(unquote(urlparse(request.url).path)))

    page.goto("about:blank")
    page.on("request", note)
    visit(page, report)
    assert loaded == [report]
    facts = dict(zip(texts(page, ".facts dt"), texts(page, ".facts dd"), strict=True))
    assert (facts["documents"], facts["targets"]) == ("172", "11")
    assert "resent copies of a story3" in texts(page, "#skipped tr")
    assert "no date1" in texts(page, "#holdings tr")
    assert "window6" in "".join(page.locator("#settings").text_content().split())
    assert {"bank", "cell", "court", "pitch", "plant", "strike"} <= {*texts(page, "#ambiguous a")}
    assert page.locator("#changed").is_visible()
    assert not page.locator("#outdated").is_visible()

    page.locator("#frequent").get_by_role("link", name="the river").click()
    settled(page)
    page.remove_listener("request", note)
    assert [file.name for file in loaded[1:]] == [scripts_of(reported_store)[1].name, "plotly.js"]
    assert page.title() == "the river · Word senses"


def test_a_word_is_found_and_read_by_keyboard_alone(page, report):
    visit(page, report)
    page.keyboard.press("/")
    page.keyboard.type("RIVER")
    assert texts(page, "#matches bdi") == ["river", "the river"]
    page.keyboard.press("Escape")
    page.keyboard.type("cafe")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    settled(page)
    assert texts(page, "h1:focus bdi") == ["café"]

    tab_to(page, "#map .chart")
    page.keyboard.press("ArrowRight")
    assert texts(page, ".pointed b") == ["café"]
    tab_to(page, "[name=order]")
    page.keyboard.press("ArrowDown")
    assert page.locator("[name=order]").input_value() == "doubtful"
    page.go_back()
    settled(page)
    assert page.locator("#start").is_visible()


def test_a_words_page_agrees_with_the_tables(page, report, reported_store, rows):
    visit(page, report, "court")
    senses = [row for row in rows(reported_store, "senses") if row["word"] == "court"]
    assert texts(page, ".sense h3 small") == [str(row["count"]) for row in senses]
    assert texts(page, ".sense dd") == [row[name] for row in senses for name in ("label", "substitutes")]
    pairs = [row for row in rows(reported_store, "pairs") if "court" in (row["word1"], row["word2"])]
    scores = sorted((row["g2"] for row in pairs if row["attracts"]), reverse=True)
    assert texts(page, "#collocations td:nth-child(3)") == [f"{score:.0f}" for score in scores[:20]]
    assert texts(page, "#shares td:first-child") == [f"2024-0{month}" for month in range(1, 7)]
    assert sum(map(int, texts(page, "#shares td:nth-child(2)"))) == sum(row["count"] for row in senses)

    tags = [row for row in rows(reported_store, "tags") if (row["word"], row["sense"]) == ("court", 1)]
    fits = sorted(row["confidence"] for row in tags)
    for order, expected in ("typical", fits[::-1]), ("doubtful", fits):
        page.locator("[name=order]").select_option(order)
        shown = list(map(float, texts(page, "[data-sense='1'] .line .confidence")))
        assert shown == pytest.approx(expected[:9], abs=0.006)
    page.locator("[data-sense='1'] .more").click()
    assert page.locator("[data-sense='1'] .line").count() == len(tags)


def test_pointing_at_the_map_shows_the_line_and_senses_differ_in_shape(page, report):
    visit(page, report, "pitch")
    marks = page.locator("#map .trace").nth(1).locator(".point")
    marks.last.hover(force=True)
    page.locator(".pointed b").wait_for()
    assert texts(page, ".pointed .chip, .pointed b") == ["2", "pitch"]
    assert marks.first.get_attribute("d") != page.locator("#map .point").first.get_attribute("d")


@pytest.mark.parametrize("width", [320, 1280])
def test_lines_are_aligned_on_the_word_and_nothing_is_wider_than_the_screen(page, report, width):
    page.set_viewport_size({"width": width, "height": 700})
    for word in None, "bank":
        visit(page, report, word)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    places = page.locator(".line .match").evaluate_all("cells => cells.map(cell => cell.offsetLeft)")
    assert len(places) > 10
    assert len(set(places)) == 1
    page.locator(".line").first.click()
    assert page.locator(".line .date").first.is_visible()


def test_corpus_text_stays_text_in_the_page_and_in_a_saved_table(page, report):
    visit(page, report)
    assert MARKUP in texts(page, "#holdings td")
    visit(page, report, "bank")
    page.get_by_label("Containing").fill("onerror")
    left = f"=1+1 {MARKUP} 🙂 the river "
    assert texts(page, ".line td")[:6] == [left, "bank", f" {MARKUP}", MARKUP, "2024-01-05", MARKUP]
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as TSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file, delimiter="\t")
    assert (row["left"], row["source"]) == ("'" + left, MARKUP)

    visit(page, report, MARKUP)
    assert texts(page, "[role=alert]") == [f"“{MARKUP}” is not among the words of this report."]
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_lines_are_given_other_senses_and_saved_for_teach(page, own_store, wsd, tmp_path):
    visit(page, own_store / "report.html", "bank")
    page.get_by_label("Correct senses").check()
    page.get_by_label("Sense of this line").first.select_option("none")
    page.get_by_label("Containing").fill("onerror")
    page.once("dialog", lambda dialog: dialog.accept("=odd <b>"))
    page.get_by_label("Sense of this line").select_option(label="a new sense…")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save 2 corrections").click()
    download.value.save_as(tmp_path / "corrections.tsv")

    n_senses = len(Store(own_store).senses("bank"))
    wsd("curate", "teach", own_store, tmp_path / "corrections.tsv")
    lines = Store(own_store).concordance("bank")
    assert list(lines["name"][lines["left"].str.contains("onerror")]) == ["=odd <b>"]
    assert lines["sense"].isna().sum() == 1
    assert len(Store(own_store).senses("bank")) == n_senses + 1


def test_a_page_copied_without_its_scripts_says_so(page, report, tmp_path):
    (tmp_path / "report.html").write_bytes(report.read_bytes())
    visit(page, tmp_path / "report.html", "bank")
    assert "words-0.js is missing" in page.get_by_role("alert").text_content()


def test_discriminate_shows_the_dendrogram_the_curve_and_the_confusion_table(page, wsd, tmp_path):
    topics = {"money": "loan interest cash credit fee", "<i>river</i>": "water mud reeds fish boat"}
    word, instances = "../<b>bank", tmp_path / "instances.tsv"
    with instances.open("w", newline="") as file:
        table = csv.writer(file, delimiter="\t")
        table.writerow(["word", "id", "sense", "context"])
        for sense, topic in topics.items():
            words = topic.split() * 3
            for n in range(10 + len(sense)):
                context = (
                    f"{words[n % 5]} {words[n % 3 + 1]} <head>bank</head> {words[n % 4 + 2]} {words[n % 2]}"
                )
                table.writerow([word, f"{len(sense)}.{n}", sense, context])
    method = [
        "--vectors",
        "first-order",
        "--features",
        "unigrams",
        "--clustering",
        "agglomerative",
        "--stopping",
        "pk2",
    ]
    printed = wsd("discriminate", instances, *method, "--key", tmp_path / "out.key", "--report")
    assert str(tmp_path / "out.html") in printed.err

    visit(page, tmp_path / "out.html", word)
    assert texts(page, "#word h1 bdi") == [word]
    assert texts(page, "#confusion .scrolling th.number") == ["<i>river</i>", "money"]
    assert texts(page, "#confusion .cell") == ["22", "·", "·", "15"]
    assert sum(map(int, texts(page, "#dendrogram td:nth-child(2)"))) == 37
    assert page.locator("#dendrogram .ytick").count() == 24
    assert page.locator("#curve .point").count() == page.locator("#curve tbody tr").count() > 2
    assert "chose 2" in page.locator("#curve .hint").text_content()
    assert page.locator("#map .point").count() == 37

    page.locator("#confusion .cell a").last.click()
    settled(page)
    assert page.locator("#concordance [role=status]").text_content() == "15 lines"
    assert set(texts(page, ".line .source")) == {"money"}
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as TSV").click()
    assert "\tgold\t" in download.value.path().read_text("utf-8").splitlines()[0]

    with instances.open("a", newline="") as file:
        file.write(f"{word}\todd\tmoney\twater mud <head>bank</head> reeds fish\n")
    instances.write_text(instances.read_text().replace(word, "bank-n"))
    wsd("discriminate", instances, *method, "--key", tmp_path / "odd.key", "--report")
    visit(page, tmp_path / "odd.html", "bank")  # a link finds bank-n
    page.get_by_role("link", name="Lines that disagree").click()
    settled(page)
    assert texts(page, ".line .document") == ["odd"]
