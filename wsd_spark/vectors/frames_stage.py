"""The second embedding that the default method reads: of adjacent words, in order, stop words included."""

from wsd_spark.counts.stage import count
from wsd_spark.counts.stored import CountSet
from wsd_spark.engine.job import Job
from wsd_spark.settings.counting import TokenSettings
from wsd_spark.settings.induction import ADJACENT_COUNTS, ADJACENT_EMBEDDING, ADJACENT_SET
from wsd_spark.text.stop_words import StopWords
from wsd_spark.vectors.stage import embed, embed_again


def embed_frames(job: Job, name: str) -> None:
    """Count and embed the frames that go with the vectors of the count set ``name``."""
    seed, topic = embed_again(job, name).recipe.settings["seed"], CountSet.open(job.store, name).settings
    shared = topic.model_dump(include=set(TokenSettings.model_fields))
    shared["min_count"] = min(topic.min_count, ADJACENT_COUNTS.min_count)
    count(job, ADJACENT_SET, ADJACENT_COUNTS.model_copy(update=shared), StopWords())
    embed(job, ADJACENT_SET, ADJACENT_EMBEDDING, seed=seed)
