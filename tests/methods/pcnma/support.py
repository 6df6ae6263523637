"""A made-up treebank of four topics. Two of them share the noun *bank*, and all share the verb *run*."""

import numpy as np

TOPICS = {
    "money": (
        ["loan", "debt", "cash", "fund", "share", "profit", "bond", "credit"],
        ["lend", "pay", "owe", "earn"],
        ["fiscal", "costly"],
    ),
    "water": (
        ["river", "boat", "flood", "reed", "mud", "fish", "shore", "tide"],
        ["swim", "sink", "drift", "wade"],
        ["muddy", "deep"],
    ),
    "food": (
        ["bread", "soup", "salt", "cook", "oven", "spoon", "cake", "bowl"],
        ["bake", "eat", "stir", "boil"],
        ["hot", "tasty"],
    ),
    "music": (
        ["song", "drum", "choir", "tune", "flute", "chord", "band", "piano"],
        ["sing", "play", "hum", "echo"],
        ["loud", "shrill"],
    ),
}


def sentence(topic, rng):
    """Rows of form, lemma, part of speech, head and relation: "The ADJ NOUN VERBs NOUN near NOUN ." """
    nouns, verbs, adjectives = TOPICS[topic]
    subject, thing, place = rng.choice(nouns + ["bank"] * (topic in ("money", "water")), 3, replace=False)
    verb, adjective = rng.choice([*verbs, "run"]), rng.choice(adjectives)
    return [
        ("The", "the", "DET", 3, "det"),
        (adjective, adjective, "ADJ", 3, "amod"),
        (subject, subject, "NOUN", 4, "nsubj"),
        (verb + "s", verb, "VERB", 0, "root"),
        (thing + "s", thing, "NOUN", 4, "obj"),
        ("near", "near", "ADP", 7, "case"),
        (place, place, "NOUN", 4, "obl"),
        (".", ".", "PUNCT", 4, "punct"),
    ]


def block(rows):
    return "\n".join(
        f"{number}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_"
        for number, (form, lemma, pos, head, relation) in enumerate(rows, start=1)
    )


def documents(count, *, seed=0):
    """Each document's topic and five sentences."""
    rng = np.random.default_rng(seed)
    return [
        (topic, [sentence(topic, rng) for _ in range(5)]) for topic in list(TOPICS) * (count // len(TOPICS))
    ]


def write_treebank(path, listed):
    """A document's id starts with its topic."""
    path.write_text(
        "".join(
            f"# newdoc id = {topic}-{number}\n" + "".join(block(rows) + "\n\n" for rows in sentences)
            for number, (topic, sentences) in enumerate(listed)
        )
    )
    return path
