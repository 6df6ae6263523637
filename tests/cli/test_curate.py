import shutil
from collections import Counter

import pyarrow.parquet as pq
import pytest

import wsd_spark


@pytest.fixture
def store(sample_store, tmp_path):
    return shutil.copytree(sample_store, tmp_path / "store")


@pytest.fixture
def exported(wsd, tmp_path):
    def read(store, table, *flags):
        wsd("export", store, table, "--to", tmp_path / "out.parquet", *flags)
        return pq.read_table(tmp_path / "out.parquet").to_pylist()

    return read


def sizes(rows, word):
    counts = Counter()
    for row in rows:
        counts[row["sense"]] += row.get("count", 1) * (row["word"] == word)
    return +counts


def test_edits_apply_wherever_senses_are_read_and_can_be_undone(wsd, rows, exported, store):
    computed = {table: rows(store, table) for table in ("senses", "tags", "trends")}
    bank, cell = sizes(computed["tags"], "bank"), sizes(computed["tags"], "cell")
    wsd("curate", "name", store, "BANK", 2, "  =river\tside ")
    wsd("curate", "merge", store, "bank", 2, 1)
    wsd("curate", "hide", store, "cell", 1)
    bank[1] += bank.pop(2)
    cell[None] += cell.pop(1)

    for read in rows, exported:
        for table in "tags", "trends":
            assert (sizes(read(store, table), "bank"), sizes(read(store, table), "cell")) == (bank, cell)
        senses = read(store, "senses")
        assert (sizes(senses, "bank"), sizes(senses, "cell").keys()) == (bank, cell.keys() - {None})
        assert [(row["word"], row["sense"], row["name"]) for row in senses if row["name"]] == [
            ("bank", 1, "=river side")
        ]
    lines = exported(store, "concordance", "--words", "bank")
    assert sizes(lines, "bank") == bank
    assert all((line["sense"] == 1) == (line["name"] == "=river side") for line in lines)
    assert "\n1. =river side: " in wsd("show", store, "bank").out
    assert "\n1. " not in wsd("show", store, "cell").out

    assert [line.split()[2] for line in wsd("curate", "list", store, "Bank").out.splitlines()] == [
        "name",
        "merge",
    ]
    assert "undid edit 2: merge bank 2" in wsd("curate", "undo", store, 2).err
    assert "\n2. =river side: " in wsd("show", store, "bank").out
    for _ in range(2):
        wsd("curate", "undo", store)
    assert {table: rows(store, table) for table in computed} == computed
    assert exported(store, "curation") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["name", "bnak", 1, "x"], "near spellings: bank"),
        (["name", "river", 1, "x"], "is not a target"),
        (["name", "bank", 99, "x"], "has no sense 99, only 1"),
        (["name", "bank", 1, " "], "1 to 200 characters"),
        (["name", "bank", 1, "x" * 201], "1 to 200 characters"),
        (["name", "bank", 1, "\x1b[2J"], "control character"),
        (["name", "bank", 1, "caf\udce9"], "not UTF-8"),
        (["name", "bank", "one", "x"], "not a valid integer"),
        (["merge", "bank", 1, 1], "into itself"),
        (["merge", "bank", 1, 2], "sense 2 of 'bank' is hidden"),
        (["hide", "bank", 2], "is hidden"),
        (["undo", 5], "there is no edit 5"),
    ],
)
def test_a_refused_edit_changes_nothing(wsd, store, arguments, message):
    wsd("curate", "hide", store, "bank", 2)
    versions = sorted(store.glob("manifests/*"))
    assert message in wsd("curate", arguments[0], store, *arguments[1:], status=2).err
    assert sorted(store.glob("manifests/*")) == versions


def test_curate_reads_its_table_of_a_configuration(wsd, store, tmp_path):
    (tmp_path / "bad.toml").write_text('top = 5\n[curate]\nstorage-option = "no value"')
    assert "KEY=VALUE" in wsd("curate", "list", store, "--config", tmp_path / "bad.toml", status=2).err


def test_edits_survive_an_update_a_refresh_and_new_senses(in_process, wsd, rows, tmp_path):
    store = tmp_path / "store"
    wsd("run", wsd_spark.SAMPLE / "*_20240[1-5].sgml", "--out", store, "--targets", "bank,plant")
    [money] = wsd_spark.Store(store).tag("The central bank raised interest rates on loans.")["sense"]
    wsd("curate", "name", store, "bank", money, "money")
    wsd("curate", "hide", store, "plant", 2)
    for flags in [], ["--refresh"]:
        assert "no longer apply" not in wsd("update", store, wsd_spark.SAMPLE, *flags).err
        [name] = wsd_spark.Store(store).tag("The central bank raised interest rates on loans.")["name"]
        assert name == "money"
        plant = sizes(rows(store, "tags"), "plant")
        assert (plant.total(), plant[2], plant[None] > 30) == (104, 0, True)

    assert "moved to the new senses: 2" in wsd("induce", store, "--targets", "bank,plant", "--seed", 1).err
    [name] = wsd_spark.Store(store).tag("The central bank raised interest rates on loans.")["name"]
    assert name == "money"


def test_edits_whose_senses_were_vacuumed_are_carried_by_their_labels(in_process, wsd, store):
    wsd("curate", "name", store, "bank", 1, "first")
    wsd("curate", "hide", store, "court", 2)
    assert "no longer apply: 2" in wsd("induce", store, "--targets", "cell").err
    wsd("vacuum", store, "--keep", 1)
    wsd("induce", store, "--targets", "bank,court")
    assert "edit 1 does not apply" in wsd("show", store, "bank").err
    assert wsd("curate", "list", store).out.count("does not apply: made on other senses") == 2

    wsd("curate", "name", store, "court", 1, "edited since")
    assert "moved: 1; edits that still do not apply: 1" in wsd("curate", "carry", store).err
    assert "1. first: " in wsd("show", store, "bank").out
    assert "moved: 0" in wsd("curate", "carry", store).err
