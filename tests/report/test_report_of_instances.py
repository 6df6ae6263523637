import pytest

from tests.report.support import page_text

TOPICS = ["loan interest cash credit", "water mud reeds fish"]
METHOD = ["--vectors", "first-order", "--features", "unigrams", "--clusters", 2]


@pytest.fixture
def instances(tmp_path):
    rows = [f"bank.n\tb{n}\t{TOPICS[n % 2]} <head>bank</head> word{n}\n" for n in range(12)]
    (tmp_path / "instances.tsv").write_text("word\tid\tcontext\n" + "".join(rows))
    return tmp_path / "instances.tsv"


def test_gold_from_a_key_is_scored_and_changes_no_cluster(instances, wsd, tmp_path):
    lines = [f"bank b{n} sense{n % 2}\n" for n in range(14)]  # with two instances that were not given
    (tmp_path / "gold.key").write_text("".join(lines))
    wsd("discriminate", instances, *METHOD, "--key", tmp_path / "a.key", "--report")
    wsd(
        "discriminate",
        instances,
        *METHOD,
        "--key",
        tmp_path / "b.key",
        "--report",
        "--gold",
        tmp_path / "gold.key",
    )
    assert (tmp_path / "a.key").read_text() == (tmp_path / "b.key").read_text()
    without, with_gold = (page_text(tmp_path / name) for name in ("a.html", "b.html"))
    assert "Against the gold senses" not in without
    assert "joined by average link" in without
    assert with_gold.partition("these clusters")[2].partition("</tr>")[0].count("100.0") == 4


def test_the_report_holds_the_settings_but_no_storage_option(instances, wsd, tmp_path):
    wsd(
        "discriminate",
        instances,
        *METHOD,
        "--key",
        tmp_path / "a.key",
        "--report",
        "--storage-option",
        "secret=s3cr3t",
    )
    page = page_text(tmp_path / "a.html")
    assert "<dt>features</dt><dd>unigrams</dd>" in page
    assert "s3cr3t" not in page


def test_mistakes_are_refused_before_any_clustering(instances, wsd, tmp_path):
    key, page = tmp_path / "a.key", instances.rename(tmp_path / "a.html")
    assert "--report" in wsd("discriminate", page, "--key", key, "--gold", page, status=2).err
    assert "a.html" in wsd("discriminate", page, "--key", key, "--report", status=2).err
    missing = wsd(
        "discriminate", page, "--key", tmp_path / "b.key", "--report", "--gold", "absent.key", status=2
    )
    assert "absent.key" in missing.err
    assert list(tmp_path.iterdir()) == [page]
