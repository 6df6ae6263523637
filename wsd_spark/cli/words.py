"""The commands that compare words: their clusters, and their nearest neighbours."""

from collections import Counter
from typing import TYPE_CHECKING

import click

from wsd_spark.cli.options import command
from wsd_spark.methods import MethodChoice
from wsd_spark.presets import with_preset
from wsd_spark.settings.clustering import ClusteringSettings, SimilarityChoice
from wsd_spark.settings.counting import TextSettings
from wsd_spark.settings.discrimination import (
    DiscriminationSettings,
    VectorSettings,
    WordListSettings,
)
from wsd_spark.settings.given import Given
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.settings.running import SeedChoice, SetChoice
from wsd_spark.text.excerpts import shortened

if TYPE_CHECKING:
    import numpy as np

    from wsd_spark.methods.senseclusters.words import WordVectors

_PRESET = "words"


@command("cluster-words")
@click.argument("source")
@click.argument("words", nargs=-1, metavar="[WORD]...")
def cluster_words(source: str, words: tuple[str, ...], given: Given) -> None:
    """Cluster the given words, or the most frequent, and print a line for each cluster.

    SOURCE is a store, whose vectors are used, or plain text or instances, from which the settings make
    vectors. The preset is `words` unless another is given.
    """
    import numpy as np

    given = with_preset(given, _PRESET)
    vectors, rows = _load(source, words, given)
    if not words:
        rows = np.arange(min(given.get(WordListSettings).word_count, len(vectors.words)))
    clusters = vectors.cluster(rows, given.get(ClusteringSettings), seed=given.get(SeedChoice).seed)
    for label, members in clusters.items():
        click.echo(f"{label + 1 or 'unclustered'}\t{shortened(' '.join(members))}")


@command(
    "neighbours",
    hidden=(
        MethodChoice,
        ClusteringSettings,
        VectorSettings,
        TextSettings,
        InstanceSettings,
        SeedChoice,
        WordListSettings,
    ),
    but={"neighbours", "similarity"},
    epilog="Where SOURCE is text, the flags of `wsd-spark cluster-words` say how it becomes vectors.",
)
@click.argument("source")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
def neighbours(source: str, words: tuple[str, ...], given: Given) -> None:
    """Print the words most like each WORD, with their similarity. SOURCE is as for cluster-words."""
    given = with_preset(given, _PRESET)
    vectors, rows = _load(source, words, given)
    count, measure = given.get(WordListSettings).neighbours, given.get(SimilarityChoice).similarity
    for row in rows:
        for neighbour, similarity in vectors.neighbours(row, count=count, measure=measure):
            click.echo(f"{vectors.words[row]}\t{shortened(neighbour)}\t{similarity:.3f}")


def _load(source: str, words: tuple[str, ...], given: Given) -> tuple["WordVectors", "np.ndarray"]:
    """The vectors of ``source``, and the rows of ``words`` among them."""
    import pyarrow as pa

    from wsd_spark.files import STORE_MARKER
    from wsd_spark.instances import read_instances
    from wsd_spark.instances.tasks import by_content
    from wsd_spark.methods.senseclusters.contexts import read_contexts
    from wsd_spark.methods.senseclusters.stored import StoreCounts
    from wsd_spark.methods.senseclusters.words import WordVectors
    from wsd_spark.store.store import Snapshot
    from wsd_spark.workflows.discriminate import make_discriminator

    opener, tally = given.opener(), Counter[str]()
    fs, path = opener.locate(source)
    if fs.exists(f"{path}/{STORE_MARKER}"):
        counts = StoreCounts(Snapshot.open(source, opener), given.get(SetChoice).set)
        vectors, tokenizer = counts.word_vectors(), counts.chosen.tokens.tokenizer
    else:
        settings = DiscriminationSettings.from_given(dict(given.get(VectorSettings)))
        reader = make_discriminator(given, settings, None, tally)
        texts = read_instances(
            [source], given.get(InstanceSettings), training=True, tally=tally, opener=opener
        )
        contexts = read_contexts(sorted(texts, key=by_content), reader.tokenizer, reader.stop_words)
        vectors, tokenizer = WordVectors.learn(contexts, reader.method), reader.tokenizer
    for what, count in tally.items():
        click.echo(f"note: {count:,} {what}", err=True)
    typed = [word for argument in words for word in argument.replace(",", " ").split()]
    return vectors, vectors.rows(tokenizer.normalise(pa.array(typed, pa.large_string())).to_pylist())
