"""How text gets its lemmas, parts of speech and dependencies."""

from pydantic import Field

from wsd_spark.settings.base import Settings

DEFAULT_MODEL = "en_core_web_sm"


class AnnotateSettings(Settings):
    """A store keeps to the model that annotated its corpus until another is named."""

    heading = "Lemmas and dependencies"

    parser_model: str | None = Field(
        default=None,
        min_length=1,
        description=f"A spaCy pipeline, by name or folder.  [default: the store's, or else {DEFAULT_MODEL}]",
    )
