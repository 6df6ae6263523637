"""Settings of the ingest stage."""

from pydantic import Field

from wsd_spark.settings.reading import ReadSettings


class IngestSettings(ReadSettings):
    """How files are read, and what becomes of resent stories and bad files."""

    keep_duplicates: bool = Field(default=False, description="Count a story each time that it was sent.")
    skip_bad_files: bool = Field(default=False, description="Record a file that cannot be read, and go on.")
