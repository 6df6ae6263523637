import json
import os
import shutil

import pytest

from tests.engines import replace_spark
from tests.report.support import MARKUP
from wsd_spark import main

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def reported_store(tmp_path_factory):
    """The sample, and a few stories whose text is markup and formulas. Its eleven words fill two scripts."""
    folder = tmp_path_factory.mktemp("report")
    stories = [
        {
            "text": f"=1+1 {MARKUP} 🙂 the river bank {MARKUP}",
            "source": MARKUP,
            "title": MARKUP,
            "date": "2024-01-05",
        },
        {"text": "The café served tea. " * 5 + "\n" + "A café by the river. " * 6},
    ]
    (folder / "odd.jsonl").write_text("".join(json.dumps(story) + "\n" for story in stories))
    store, targets = (
        folder / "a #1 store",
        "bank,plant,court,strike,cell,pitch,the river,river,café,water,said",
    )
    with pytest.MonkeyPatch.context() as patch:
        replace_spark(patch)
        assert (
            main(["run", "--sample", str(folder / "odd.jsonl"), "--out", str(store), "--targets", targets])
            == 0
        )
    return store


@pytest.fixture
def own_store(reported_store, tmp_path):
    return shutil.copytree(reported_store, tmp_path / "store")


@pytest.fixture(scope="package")
def browser_tab(require):
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with require("playwright.sync_api").sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=OFFLINE).new_page(offline=True)
        tab.set_default_timeout(180_000)  # a busy machine is no failure
        yield tab


@pytest.fixture
def page(browser_tab):
    """One tab for all tests, since each load of the plotting library is slow. No script may fail in it."""
    faults = []

    def note(fault):
        faults.append(fault)

    browser_tab.set_viewport_size({"width": 1280, "height": 900})
    browser_tab.on("pageerror", note)
    yield browser_tab
    browser_tab.remove_listener("pageerror", note)
    assert not faults
