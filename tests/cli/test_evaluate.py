import json
import subprocess
import sys

import pytest

from wsd_spark.cli.main import run_command

GOLD = (
    "bank.n 1 money\nbank.n 2 money\nbank.n 3 shore\nbank.n 4 shore\nbar.n 1 pub\nbar.n 2 rod\nbar.n 3 rod\n"
)


@pytest.fixture(autouse=True)
def keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.key").write_text(GOLD)
    (tmp_path / "one.key").write_text("".join(f"{line.rpartition(' ')[0]} 0\n" for line in GOLD.splitlines()))


def as_json(capsys, *arguments):
    assert run_command(["evaluate", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_has_the_measures_at_its_top_level(capsys):
    scores = as_json(capsys, "gold.key", "gold.key", "--against", "one.key")
    assert (scores["v_measure"], scores["paired_f"]) == pytest.approx((1, 1))
    assert scores["baseline"]["paired_f"] == pytest.approx((4 * 0.5 + 3 * 0.4) / 7)
    assert scores["words"]["bar.n"]["mapping"] == {"pub": "pub", "rod": "rod"}
    assert scores["against"]["f"]["t"] == pytest.approx(5)


def test_given_splits(capsys, tmp_path):
    (tmp_path / "splits").mkdir()
    (tmp_path / "splits/test.1.key").write_text("bank.n 1 money\nbar.n 1 pub\n")
    scores = as_json(capsys, "gold.key", "gold.key", "--splits", "splits")
    assert (scores["held_out"], scores["supervised_recall"]) == (2, 0.5)


def test_report_with_gold_from_an_instance_file(capsys, tmp_path):
    (tmp_path / "gold.csv").write_text("word,context,sense\nbank,a,x\nbank,b,x\nbank,c,y\n")
    assert run_command(["evaluate", "one.key", "gold.csv"]) == 0
    out, err = capsys.readouterr()
    assert "precision 2/3, recall 2/3" in out
    assert ["mapped", "F", "66.67", "66.67"] in [line.split() for line in out.splitlines()]
    assert "note: 4 lines of the key ignored" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("other.key gold.key", "other.key against gold.key: the key and the gold senses share no instance"),
        ("missing.key gold.key", "cannot read missing.key"),
        ("one.key gold.key --rank-filter 0", "--rank-filter"),
        ("one.key gold.key --splits nowhere", "matches no file"),
    ],
)
def test_mistakes(capsys, tmp_path, arguments, message):
    (tmp_path / "other.key").write_text("crane.n 1 bird\n")
    assert run_command(["evaluate", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_spark_is_not_imported():
    code = "import sys, wsd_spark.cli.main as m; sys.exit(m.run_command(None) or 'pyspark' in sys.modules)"
    subprocess.run(
        [sys.executable, "-c", code, "evaluate", "one.key", "gold.key"], check=True, capture_output=True
    )
