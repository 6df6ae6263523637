"""Tells a file's format from the beginning of its content."""

import re

from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError

# The start tag of a document, first on its line or straight after another tag. The first match decides.
_MARKUP = re.compile(
    r"""(?:^|>)[ \t]*<(?:
        (?P<wikiextractor>doc\s[^<>]*\b(?:title|url)=)
      | (?P<trec>(?i:DOC(?:\s[^<>]*)?>\s*<(?:DOCNO|DOCID)|DOC\s*>\s*<))
      | (?P<gigaword>(?i:DOC\s[^<>]*\b(?:id|type)\s*=))
      | (?P<reuters>(?i:REUTERS(?:\s[^<>]*)?>\s*<|!DOCTYPE\slewis))
      | (?P<newsml>newsitem[\s>])
      | (?P<nitf>nitf[\s>])
    )""",
    re.MULTILINE | re.VERBOSE,
)
_OTHER_MARKUP = re.compile(r"<(?:\?xml|!DOCTYPE|html|mediawiki|TEI|corpus|lexelt|DOC)\b", re.IGNORECASE)
_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_CONLLU = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]+){9}\t*$", re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def recognise(stream: Stream) -> str:
    """The name of the module in ``formats`` that reads ``stream``."""
    if stream.head.startswith((b"PAR1\x15", b"PAR1\x19")):
        return "parquet"
    if stream.head.startswith((b"WARC/1.", b"WARC/0.")):
        return "wet"
    head = stream.head.decode(stream.encoding, "replace").replace("\r", "\n").lstrip("\ufeff \t\n")
    _refuse_binary(stream, head)
    if _JSON.match(head):
        return "jsonl"
    if "<" in head and (markup := _MARKUP.search(head)):
        return str(markup.lastgroup)
    if "\t" in head and _CONLLU.search(head):
        return "conllu"
    if 2 * head.count('\n{"') >= max(len([line for line in head.split("\n") if line]), 1):
        return "jsonl"  # with a bad first line, which its reader will name
    if _OTHER_MARKUP.match(head):
        raise InputError(
            f"{stream.url} begins with markup of no known format ({head[:40]!r}); "
            "name its format with --format, or read it as it is with --format text"
        )
    return "text"


def _refuse_binary(stream: Stream, head: str) -> None:
    # A tenth of random bytes are control characters, whereas text has a stray one at most.
    if len(_CONTROL.findall(head)) > 1 + len(head) // 50 or head.startswith("%PDF-"):
        raise InputError(
            f"{stream.url} is not {stream.encoding} text. Unpack it if it is a tar or zip archive; "
            "give --encoding if it is text in another encoding, such as utf-16"
        )
