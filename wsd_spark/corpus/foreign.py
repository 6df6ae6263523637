"""Files that no format reads. They are refused by name, or their markup would be counted as words."""

import csv
import re
from collections import Counter
from collections.abc import Iterable

from wsd_spark.corpus.markup import HTML_TAG
from wsd_spark.corpus.stream import Stream
from wsd_spark.errors import InputError

_SAVE_AS_TEXT = "save it as plain text in UTF-8, or convert it, as with `pandoc --to plain`"
_SAVE_AS_CSV = 'save it as "CSV UTF-8"'
_SAVE_EITHER = 'save a document as plain text in UTF-8, and a workbook as "CSV UTF-8"'
_EXTRACT = "extract its text first"
_TO_VERTICAL = "convert it to a vertical file, with a token a line and tabs between the columns"
_OFFICE_FILE = "a Word, Excel or other Office file"

_ZIP = rb"PK\x03\x04.{26}"
_OFFICE = _ZIP + rb"(?:\[Content_Types\]\.xml|_rels/|docProps/|word/\S*\.xml|xl/|ppt/)"
# How a file begins, what it is, and what to do. The first that matches applies.
_SIGNATURES = [
    (rb"%PDF-", "a PDF file", f"{_EXTRACT}, as with `pdftotext`"),
    (_ZIP + rb"mimetype.{0,40}spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_CSV),
    (_ZIP + rb"mimetypeapplication/", "an OpenDocument or EPUB file", _SAVE_AS_TEXT),
    (_OFFICE + rb"|\xd0\xcf\x11\xe0", _OFFICE_FILE, _SAVE_EITHER),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", "unpack it, or pack it as zip or tar"),
    (rb"\x1f\x9d|\x04\x22\x4d\x18", "compressed by compress or lz4", "unpack it, or use gzip or zstd"),
    (rb"SQLite format 3\0", "an SQLite database", "export the table as CSV"),
    (rb"ARROW1\0|Obj\x01|ORC[\0-\x1f]", "an Arrow, Avro or ORC file", "save the table as Parquet"),
    (rb"RD[XA][23]\n|X\n\0\0\0", "a data file of R", "save the table with write.csv"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", "take it out of the input"),
]
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern, _, _ in _SIGNATURES), re.DOTALL)
_DOCUMENT_ENDINGS = (".docx", ".xlsx", ".pptx", ".pages", ".numbers")
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"}

# The same for the head of a file as text.
_OPENINGS = [
    (r"\{\\rtf", "an RTF file", _SAVE_AS_TEXT),
    (r"%!PS", "PostScript", f"{_EXTRACT}, as with `ps2ascii`"),
    (r"(?:<\?xml[^>]*>\s*)?<mediawiki", "a MediaWiki dump", f"{_EXTRACT} with WikiExtractor"),
    (r"(?:%.*\n+)*+\\(?:documentclass|section|chapter|begin)\b", "LaTeX", _SAVE_AS_TEXT),
    (r"WEBVTT|\d+\n+\d\d:\d\d:\d\d[,.]\d+ -->|\[Script Info\]", "a file of subtitles", _EXTRACT),
    (r"From \S+ +\w{3} .*\d{4}\n|(?:Return-Path|Received|Message-I[Dd]|MIME-Version): ", "e-mail", _EXTRACT),
    (r"@UTF8|@Begin\n", "a CHAT transcript", _EXTRACT),
    (r'File type = "ooTextFile', "a Praat file", _EXTRACT),
    (r"\( ?\(?(?:ROOT|TOP|S|IP-MAT)\s+\(", "a bracketed treebank", "convert it to CoNLL-U"),
    (r"(?:[^\s/]+/[A-Za-z.,:$][^\s/]{0,9}\s+){5}", "text with a tag on each word", _TO_VERTICAL),
    (r"(?:[^\s_]+_[A-Z.,:$][^\sa-z_]{0,9}\s+){5}", "text with a tag on each word", _TO_VERTICAL),
    (
        r"(?:\w*[a-z] +(?![IVXLC]+\b)[A-Z][A-Z$-]{1,6}(?: +[^\sa-z]+){0,3}\n){3}|-DOCSTART-",
        "a list of tokens",
        _TO_VERTICAL,
    ),
    (r"\[?\{'\w+': ", "a printout of Python objects", "write it with json.dumps"),
    (r'\[\s*\[\s*["\d]', "a JSON list of lists", "save a list of records, or CSV"),
]
_OPENING = re.compile("|".join(f"({pattern})" for pattern, _, _ in _OPENINGS))
_HTML = re.compile(r"(?im)(?:^|>)\s*<(?:!DOCTYPE html|html|head|body|div|p|h[1-6]|meta|table|span)[\s>]")
_START_OF_PAGE = re.compile(r"(?is).{0,1000}<(?:html|body)")  # any later, the text only quotes a page
_CORPUS_TAG = re.compile(r"(?i)(?:<\?xml[^>]*>\s*)?<(?:doc|text|corpus)\b")
_MARKUP = re.compile(
    r"<[?!]|<(?i:html|TEI|corpus|lexelt|DOC)\b|<[\w:-]+\s+[\w:-]+\s*=|<(?!s>)([\w:-]+)>.*</\1>", re.DOTALL
)
_COLUMN_NAMES = re.compile(r'(?:"?[^\W\d][\w.]*"?)?([\t,;|])"?[^\W\d][\w.]*"?(?:\1"?[^\W\d][\w. ]*"?)*')
_FIRST_CELL = re.compile(r"[^,;|]{0,40}([,;|])(?!\s|\d{3}\b)", re.ASCII)
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
# Text with more tags than this, in more of its lines than this, is markup however it begins.
_CHARACTERS_PER_TAG, _LINES_PER_TAGGED_LINE = 100, 5
# What text may hold beside its words, and the signs that must all be there.
_BOILERPLATE = [
    ("Project Gutenberg's licence", ["*** START OF"]),
    ("Factiva's headers", ["Factiva"]),
    ("ProQuest's headers", ["ProQuest document"]),
    ("LexisNexis's headers", ["\nLENGTH: "]),
    ("LexisNexis's headers", ["\nLOAD-DATE: "]),
    ("LexisNexis's headers", ["\nLoad-Date: "]),
    ("the headers of e-mail", ["\nSubject: ", "From: "]),
    ("Markdown's front matter", ["\ntitle: ", "---\n"]),
    ("Markdown's links", ["](http"]),
]
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|nbsp|apos|[aouAOU]uml|#\d+);")


def refuse_foreign_file(stream: Stream) -> None:
    """Raises InputError for a binary file of a known kind, whatever format it is said to have."""
    if signature := _SIGNATURE.match(stream.head):
        _, kind, advice = _SIGNATURES[(signature.lastindex or 0) - 1]
        raise InputError(f"{stream.url} is {kind}, which is not read; {advice}")


def refuse_zipped_document(stream: Stream, members: Iterable[str] = ()) -> None:
    """Raises InputError if a zip file is a document of Word or the like, rather than an archive."""
    refuse_foreign_file(stream)
    if stream.ending in _DOCUMENT_ENDINGS or not _DOCUMENT_MEMBERS.isdisjoint(members):
        raise InputError(f"{stream.url} is {_OFFICE_FILE}, which is not read; {_SAVE_EITHER}")


def refuse_binary(stream: Stream) -> None:
    # Seen as UTF-8, Chinese in UTF-16 has few control characters, and Japanese in ISO-2022 is valid.
    is_misread = stream.encoding == "utf-8" and (stream.head.startswith(_UTF_16) or b"\x1b$B" in stream.head)
    if stream.is_binary or is_misread:
        raise InputError(
            f"{stream.url} is not {stream.encoding} text; give --encoding if it is text in another encoding, "
            'such as utf-16 for what Windows calls "Unicode"'
        )


def refuse_foreign_text(stream: Stream) -> None:
    """Raises InputError unless the file is plain text."""
    refuse_binary(stream)
    if found := _kind_of_text(stream):
        kind, advice = found
        raise InputError(f"{stream.url} is {kind}; {advice}. --format text reads it as it is")


def note_needless_encoding(stream: Stream) -> None:
    """A folder may mix encodings, and one such as cp1252 decodes UTF-8 without an error."""
    if stream.encoding.startswith("utf-8") or stream.head.isascii():
        return
    if "\ufffd" not in stream.head.decode(errors="replace")[:-1]:
        stream.note("files that look like UTF-8, whose letters --encoding garbles", f"such as {stream.name}")


def note_doubts(stream: Stream) -> None:
    """Counts a file that passes for plain text, but shows signs of something else."""
    head, lines = stream.text_head, stream.head_lines
    if "<" in head and (tag := HTML_TAG.search(head)):
        stream.note("text files with tags, which count as words", f"such as {tag[0]:.40}")
    if "\t" in head and _usual_tabs(lines) and not any(re.match(r"\W*\w{1,4}[.)]\s*\t", s) for s in lines):
        stream.note("text files that look like tables", "all columns count as text, see --text-field")
    if "&" in head and (entity := _ENTITY.search(head)):
        stream.note("text files with HTML entities, which count as words", f"such as {entity[0]}")
    for what in {what for what, signs in _BOILERPLATE if all(map(head.__contains__, signs))}:
        stream.tally[f"text files with {what}, whose words count too"] += 1


def _kind_of_text(stream: Stream) -> tuple[str, str] | None:
    head, lines = stream.text_head, stream.head_lines
    if opening := _OPENING.match(head):
        _, kind, advice = _OPENINGS[(opening.lastindex or 0) - 1]
        return f"{kind}, which is not read", advice
    if "<" in head:
        is_markup = _MARKUP.match(head) or _has_tags_throughout(head)
        is_named_so = stream.ending in (".html", ".htm", ".xhtml")
        is_like_html = _HTML.search(head) and (is_markup or _START_OF_PAGE.match(head))
        if (is_named_so or is_like_html) and not _CORPUS_TAG.match(head):
            return "HTML, which is not read", f"{_EXTRACT}, as with `trafilatura`"
        if is_markup:
            return (
                f"markup of no known format ({head[:40]!r})",
                f"name its format with --format, or {_EXTRACT}",
            )
    if ("\t" in head and _usual_tabs(lines) > 1) or _has_header(lines) or _has_cells(lines[:20]):
        return (
            f"a table ({lines[0][:60]!r}) with no column that is known to hold the text",
            "give --text-field that column's name, or its number if there is no header",
        )
    return None


def _has_tags_throughout(head: str) -> bool:
    """Prose may quote a patch of markup, or keep one that the extraction of its text missed."""
    n_tags = [len(HTML_TAG.findall(line)) - line.count("</s>") for line in head.split("\n") if line.strip()]
    is_dense = sum(n_tags) > max(2, len(head) // _CHARACTERS_PER_TAG)
    return is_dense and sum(map(bool, n_tags)) * _LINES_PER_TAGGED_LINE > len(n_tags)


def _usual_tabs(lines: list[str]) -> int:
    """The number of tabs within nearly all lines, if there is one."""
    [(n_tabs, n_lines)] = Counter(line.strip().count("\t") for line in lines).most_common(1) or [(0, 0)]
    return n_tabs if n_lines >= max(2, 0.9 * len(lines)) else 0


def _has_header(lines: list[str]) -> bool:
    if len(lines) < 2 or not (header := _COLUMN_NAMES.fullmatch(lines[0])) or not header[0].isascii():
        return False
    return lines[1].count(header[1]) >= lines[0].count(header[1])


def _has_cells(lines: list[str]) -> bool:
    """Whether the lines have the same number of cells, divided as prose never is: without a space."""
    if len(lines) < 3 or not (first := _FIRST_CELL.match(lines[0])) or not all(map(_FIRST_CELL.match, lines)):
        return False
    widths = {len(cells) for cells in csv.reader(lines, delimiter=first[1])}
    return len(widths) == 1 and min(widths) > 2
