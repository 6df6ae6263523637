import random
import re
from pathlib import Path

import pytest

from wsd_spark.cli.main import run_command
from wsd_spark.clustering import MAX_PAIRWISE
from wsd_spark.presets import PRESETS

PHRASES = {
    "bird": ["marsh reeds", "grey feathers", "nest eggs", "wading flock", "long beak"],
    "machine": ["steel girders", "building site", "heavy loads", "diesel engine", "tower cab"],
}
TWO = ["--clusters", "2"]


def sentences(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        sense = list(PHRASES)[number % 2]
        yield f"{sense}{number}", "{} and {} crane {} with {}".format(*rng.sample(PHRASES[sense], 4))


def write_table(name, rows, word="crane.n"):
    Path(name).write_text("word,id,text\n" + "".join(f"{word},{id_},{text}\n" for id_, text in rows))


def discriminate(*arguments):
    assert run_command(["discriminate", *arguments, "--key", "out.key"]) == 0
    return {line.split()[1]: line.split()[2] for line in Path("out.key").read_text().splitlines()}


def senses_by_cluster(key):
    return sorted(
        sorted({id_.rstrip("0123456789") for id_ in key if key[id_] == c}) for c in set(key.values())
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table("crane.csv", sentences(60))
    Path("glossary.csv").write_text(
        "word,sense,definition\ncrane,hoist,a tower that lifts heavy loads\ncrane,wader,a grey marsh bird\n"
        "heron,,a wading bird with a long beak\nderrick,,a steel tower on a building site\n"
    )


@pytest.mark.parametrize(
    "preset", [name for name in PRESETS if "\nmethod = " not in PRESETS[name].read_text()]
)
def test_every_preset_of_the_thesis_parts_two_senses_and_counts_a_context_with_no_known_word(preset, capsys):
    write_table("crane.csv", [*sentences(60), ("odd", "zzz crane qqq")])
    # In so small a text the target meets every word, and a union with its vector would leave no difference.
    apart = ["--exclude-target"] if preset == "gloss" else []
    key = discriminate(
        "crane.csv", "--preset", preset, *TWO, "--dictionary", "glossary.csv", "--min-score", "0", *apart
    )
    assert senses_by_cluster(key) == [["bird"], ["machine"]]
    assert len(key) == 60
    assert "61 instances, 2 clusters, 1 unclustered" in capsys.readouterr().err


def test_the_default_method_needs_no_store_or_preset():
    rng = random.Random(0)
    words = {sense: [f"{a}{b}{sense}" for a in "abcdefg" for b in "abcdefg"] for sense in PHRASES}
    texts = ((f"{sense}{n}", rng.sample(words[sense], 6)) for sense in words for n in range(80))
    write_table("varied.csv", ((id_, "{} {} {} crane {} {} {}".format(*text)) for id_, text in texts))
    key = discriminate("varied.csv")
    assert len(key) == 160
    assert {len(senses) for senses in senses_by_cluster(key)} == {1}


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("preset", ["pb1", "pb3", "sc1"])
def test_a_word_with_fewer_instances_than_clusters_gets_an_answer(preset, count):
    write_table("few.csv", sentences(count))
    assert len(discriminate("few.csv", "--preset", preset)) == count


@pytest.mark.parametrize("preset", ["pb2", "sc2"])
def test_the_order_of_the_instances_does_not_matter(preset):
    write_table("reversed.csv", reversed(list(sentences(60))))
    assert discriminate("crane.csv", "--preset", preset) == discriminate("reversed.csv", "--preset", preset)


def test_training_files_supply_the_features():
    write_table(
        "test.csv",
        [
            ("bird1", "crane marsh"),
            ("bird2", "crane beak"),
            ("machine1", "crane steel"),
            ("machine2", "crane cab"),
        ],
    )
    write_table("train.csv", sentences(40), word="crane")
    Path("train.txt").write_text("\n".join(text for _, text in sentences(40, seed=1)))
    method = ["--features", "cooccurrences", "--feature-window", "9", "--exclude-target"]
    assert discriminate("test.csv", *method) == {}
    for files in (["train.csv"], ["train.txt"], ["train.csv", "train.txt"]):
        assert senses_by_cluster(discriminate("test.csv", *method, "--train", *files)) == [
            ["bird"],
            ["machine"],
        ]


def test_a_share_of_the_instances_can_be_the_training_data(capsys):
    assert len(discriminate("crane.csv", "--preset", "topics", *TWO, "--train-share", "0.6")) == 24
    assert "36 instances set aside" in capsys.readouterr().err


def test_backing_off_places_a_context_that_has_no_first_order_feature():
    write_table("crane.csv", [*sentences(60), ("bird99", "marsh or wading")])
    assert "bird99" not in discriminate("crane.csv", "--vectors", "first-order")
    key = discriminate("crane.csv", "--vectors", "backoff")
    assert key["bird99"] == key["bird0"]


def test_glosses_place_contexts_whose_words_were_never_seen():
    write_table("crane.csv", [*sentences(60), ("bird99", "herons"), ("machine99", "derrick")])
    method = ["crane.csv", "--preset", "gloss", *TWO, "--dictionary", "glossary.csv", "--exclude-target"]
    assert len(discriminate(*method, "--no-glosses")) == 60
    key = discriminate(*method)
    assert (key["bird99"], key["machine99"]) == (key["bird0"], key["machine1"])


def test_the_listing_labels_and_names_each_cluster():
    key = discriminate(
        "crane.csv", "--preset", "topics", *TWO, "--name-senses", "--dictionary", "glossary.csv"
    )
    sections = {part.partition(":")[0]: part for part in Path("out.clusters.txt").read_text().split("\n## ")}
    bird, machine = sections[key["bird0"]], sections[key["machine1"]]
    assert re.search("discriminating: .*grey feathers", bird)
    assert re.search("words: .*girders", machine)
    assert "wader: a grey marsh bird" in bird
    assert "hoist: a tower" in machine
    assert bird.count("[crane]") == 30


def test_labels_can_have_a_stop_list_of_their_own():
    Path("stop.txt").write_text("grey\n")
    discriminate("crane.csv", "--preset", "topics", *TWO, "--label-stop-words", "stop.txt")
    labels = " ".join(
        re.findall("^(?:words|descriptive):.*", Path("out.clusters.txt").read_text(), re.MULTILINE)
    )
    assert "feathers" in labels
    assert "grey" not in labels


def test_a_dendrogram_is_written_only_where_there_is_one():
    write_table("three.csv", [("a", "crane steel cab"), ("it's", "crane steel cab"), ("c", "crane cab")])
    discriminate("three.csv", "--preset", "pb3", "--features", "unigrams", *TWO)
    assert Path("out.newick").read_text() == "('c':0.1835,('a':0,'it''s':0):0.1835)'crane.n';\n"
    discriminate("three.csv", "--preset", "topics")
    assert not Path("out.newick").exists()


def test_a_users_preset_is_read_and_flags_win():
    Path("mine.toml").write_text(PRESETS["topics"].read_text().replace("clusters = 7", "clusters = 3"))
    assert len(set(discriminate("crane.csv", "--preset", "mine.toml").values())) == 3
    assert len(set(discriminate("crane.csv", "--preset", "mine.toml", *TWO).values())) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--preset pb9", "neither a file nor one of"),
        ("--similarity dice", "needs --space similarity"),
        ("--preset gloss --dictionary nowhere", "wordnet-base"),
        ("--matching stem --matching-language xx", "no stemmer"),
        ("--key crane.csv", "is a folder or an input"),
        ("--key missing/out.key", "folder does not exist"),
    ],
)
def test_mistakes_get_a_plain_message(arguments, message, capsys):
    assert run_command(["discriminate", "crane.csv", "--key", "out.key", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


def test_unreduced_vectors_that_would_not_fit_are_refused(monkeypatch, capsys):
    monkeypatch.setattr("wsd_spark.methods.senseclusters.vectors.MAX_ENTRIES", 100)
    assert run_command(["discriminate", "crane.csv", "--vectors", "union", "--key", "out.key"]) == 2
    assert "with --svd" in capsys.readouterr().err


@pytest.mark.parametrize("link", ["average", "criterion"])
def test_a_stopping_rule_finds_the_number_of_senses(link):
    method = ["--preset", "topics", "--clustering", "bagglo", "--link", link, "--stopping", "pk2"]
    assert senses_by_cluster(discriminate("crane.csv", *method)) == [["bird"], ["machine"]]


def test_too_many_instances_for_average_link_are_refused(capsys):
    Path("many.txt").write_text("some text\n" * (MAX_PAIRWISE + 1))
    assert run_command(["discriminate", "many.txt", "--preset", "pb3", "--key", "out.key"]) == 2
    assert "use --clustering rbr" in capsys.readouterr().err


@pytest.mark.parametrize("vectors", [["--no-svd"], ["--vectors", "lsa"]])
def test_words_are_clustered_by_their_company(vectors, capsys):
    assert (
        run_command(["cluster-words", "crane.csv", "Marsh,beak", "nest", "steel", "cab", *TWO, *vectors]) == 0
    )
    clusters = [sorted(line.split()[1:]) for line in capsys.readouterr().out.splitlines()]
    assert clusters == [["beak", "marsh", "nest"], ["cab", "steel"]]


def test_a_words_neighbours_belong_to_its_sense(capsys):
    assert run_command(["neighbours", "crane.csv", "beak", "--neighbours", "4"]) == 0
    found = [line.split("\t")[1] for line in capsys.readouterr().out.splitlines()]
    assert len(found) == 4
    assert set(found) <= set(" ".join(PHRASES["bird"]).split()) - {"beak"}
    assert run_command(["neighbours", "crane.csv", "feathres"]) == 2
    assert "nearest spellings: feathers" in capsys.readouterr().err
