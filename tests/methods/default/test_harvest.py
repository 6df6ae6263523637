from tests.engines import PicklingEngine
from wsd_spark.files import Opener
from wsd_spark.instances import Instance
from wsd_spark.methods.default.instances import form_to_harvest
from wsd_spark.methods.default.instances_stage import harvest
from wsd_spark.senses.contexts import REACH
from wsd_spark.senses.stored_space import StoredSpace
from wsd_spark.store.store import Snapshot
from wsd_spark.text.tokens import Tokenizer


def instance(text, word):
    return Instance("bank.n", text, text, (text.index(word), text.index(word) + len(word)))


def test_the_commonest_form_is_harvested_for_few_instances_with_heads():
    few = [instance("two Banks", "Banks"), instance("old banks", "banks"), instance("a bank", "bank")]
    assert form_to_harvest(few, Tokenizer()) == "banks"
    assert form_to_harvest(few * 200, Tokenizer()) == ""
    assert form_to_harvest([Instance("texts", "1", "a bank", None)], Tokenizer()) == ""


def test_the_windows_of_known_words_are_harvested(sample_store):
    store = Snapshot.open(str(sample_store), Opener())
    stored = StoredSpace.open(store)
    harvested = harvest(
        PicklingEngine(),
        store,
        stored,
        ["bank", "", "unheard"],
        size=80,
        seed=0,
    )
    words = stored.words.to_pylist()
    assert list(harvested) == ["bank"]
    assert harvested["bank"]["window"][:, REACH].tolist() == [words.index("bank")] * 80
