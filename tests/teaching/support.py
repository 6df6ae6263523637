import pandas as pd

from wsd_spark import SAMPLE, Store

*EARLY, LATE = sorted(SAMPLE.glob("*.sgml"))
EXAMPLES = pd.DataFrame(
    [
        ("bank", "money", "The bank raised its interest rates on loans."),
        ("bank", "money", "Customers took their deposits out of the bank, and its shares fell."),
        ("bank", "money", "Regulators fined the bank for its mortgage lending."),
        ("bank", "river", "The river burst its bank after heavy rain."),
        ("bank", "river", "Anglers sat among the reeds on the muddy bank of the stream."),
        ("bank", "river", "Flood water rose over the bank, and boats were swept downstream."),
    ],
    columns=["word", "sense", "context"],
)
NEW_TEXT = ["The bank cut its rates on deposits and loans.", "Mud and reeds lined the bank of the river."]


def lines(store, word="bank"):
    found = Store(store).concordance(word)
    return found.assign(text=found["left"] + found["right"])


def tags(store, words=()):
    return (
        Store(store).table("tags", words=words).sort_values(["word", "doc_key", "start"], ignore_index=True)
    )


def names_near(store, cue, word="bank"):
    """The share of each name among the lines that hold the cue."""
    found = lines(store, word)
    return found["name"][found["text"].str.contains(cue)].fillna("").value_counts(normalize=True)


def assert_consistent(store, word="bank"):
    """The senses, the trends and the tagger all agree with the stored tags."""
    opened, stored = Store(store), tags(store, word)
    counts = stored["sense"].value_counts().to_dict()
    assert {sense.sense: sense.count for sense in opened.senses(word) if sense.count} == counts
    assert opened.table("trends", words=word).groupby("sense")["count"].sum().to_dict() == counts
    assert_tagger_agrees(store, word)


def assert_tagger_agrees(store, word):
    opened, stored = Store(store), tags(store, word)
    tagged = opened.tag(opened.table("documents").sort_values("doc_key")["text"])
    assert list(tagged["sense"][tagged["word"] == word].fillna(0)) == list(stored["sense"].fillna(0))
