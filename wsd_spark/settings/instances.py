"""How files of instances are read."""

from typing import Literal

from pydantic import Field

from wsd_spark.settings.base import Settings


class InstanceSettings(Settings):
    """Every default is found from the file itself; a setting is for a file that leaves it in doubt."""

    heading = "How instances are read"

    instance_format: Literal["auto", "senseval", "semeval", "table", "text"] = Field(
        default="auto", description="The format of the instance files; auto recognises each by its content."
    )
    instance_encoding: str = Field(
        default="utf-8", description="The encoding of instance files that declare none."
    )
    instance_word: str | None = Field(
        default=None, description="The target of plain texts, or of a table without a word column."
    )
    text_unit: Literal["auto", "line", "file"] = Field(
        default="auto",
        description="What one plain text is; auto takes a line of a lone file, else a whole file.",
    )
    word_column: str | None = Field(default=None, description="The table column that holds the target word.")
    context_column: str | None = Field(default=None, description="The table column that holds the text.")
    position_column: str | None = Field(
        default=None, description="The table column that says where the target is."
    )
    id_column: str | None = Field(default=None, description="The table column that holds the instance id.")
    answer_column: str | None = Field(default=None, description="The table column that holds the gold sense.")
    position_unit: Literal["auto", "character", "token"] = Field(
        default="auto",
        description="What positions in a table count, from 0; auto takes what points at the word.",
    )
    inflection_language: str = Field(
        default="en",
        description="The ISO 639-1 code of the language in which unmarked targets are inflected.",
    )
