"""Model-written sentences with model-labelled annotations, in a short notation."""

from wsd_spark.annotation.annotations import Annotations
from wsd_spark.annotation.treebank import own_annotations


def conllu(sentence):
    """CoNLL-U lines for words that are written as form/lemma/tag/head/relation."""
    words = (word.split("/") for word in sentence.split())
    return "\n".join(
        f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
        for number, (form, lemma, tag, head, relation) in enumerate(words, 1)
    )


def text_of(sentence):
    return " ".join(word.split("/")[0] for word in sentence.split())


def annotated(*texts):
    """The annotations of texts in that notation, each with a sentence a line."""
    rows = (
        own_annotations("\n".join(map(text_of, lines)), "\n\n".join(map(conllu, lines)))
        for lines in (text.split("\n") for text in texts)
    )
    return Annotations.concatenate(map(Annotations.from_table, rows))
