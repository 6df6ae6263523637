"""Model-written stories in each markup, and a short way to read a file."""

import io
import zipfile
from collections import Counter

from wsd_spark.corpus.reading import read_documents
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings


def read(path, content=None, **settings):
    """The documents and the tally of ``path``, after writing ``content`` to it."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    tally = Counter()
    return list(read_documents(str(path), ReadSettings(**settings), Opener(), tally)), dict(tally)


def texts(path, content=None, **settings):
    return [document.text for document in read(path, content, **settings)[0]]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def warc_record(kind, body, headers=""):
    length = len(body.encode())
    return f"WARC/1.0\r\nWARC-Type: {kind}\r\n{headers}Content-Length: {length}\r\n\r\n{body}\r\n\r\n"


def conllu_tokens(*rows):
    return "".join(f"{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for number, form, misc in rows)


GIGAWORD = """\
<DOC id="APW_ENG_20010305.0001" type="story" >
<HEADLINE>
Ferry firm Holt &amp; Sons
sells its café
</HEADLINE>
<DATELINE>
BERGEN, Norway (AP)
</DATELINE>
<TEXT>
<P>
Holt &AMP; Sons sold the harbour
café to B&Q on Monday.
</P>
<P>
The price was &lt;2 million.
</P>
</TEXT>
</DOC>
<DOC id="NYT_ENG_20010407.0002" type="story">
<TEXT>
<P>
A crane nested on the pier.
</P>
</TEXT>
</DOC>
<DOC id="NYT_ENG_20010407.0002" type="advis" >
<TEXT>
Editors: the ferry
story is late.

Photos follow.
   So does a map.
</TEXT>
</DOC>
<DOC id="AFP_FRE_20010509.0003" type="story" >
<TEXT>
</TEXT>
</DOC>
"""

TREC = """\
<DOC>
<DOCNO>  XIE19990102.0044 </DOCNO>
<HEADLINE>
Mill reopens &UR;
</HEADLINE>
<TEXT>
\t   The <b_enamex type="ORGANIZATION">Ashby
Mill<e_enamex>'s wheel turned&LR; again.
\t   It is water&hyph;driven, and 2 < 3 > 1.
</TEXT>
<TEXT><P>A second part.</P></TEXT>
</DOC>
<DOC>
<DOCNO> LA021589-0001 </DOCNO>
<TEXT>
Rain fell.
</TEXT>
</DOC>
"""

REUTERS = """\
<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="NO" OLDID="70" NEWID="7">
<DATE> 2-APR-1987 605:12:1.12</DATE>
<UNKNOWN>&#5;&#5;F</UNKNOWN>
<TEXT>&#2;
<TITLE>TARN &lt;TRN> BUYS PLANT</TITLE>
<DATELINE>  OSLO, April 2 - </DATELINE><BODY>Tarn Ltd &lt;TRN> bought a
bottling plant.
    Terms were secret.
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS NEWID="8">
<DATE>2-APR-1987 09:00:00.00</DATE>
<TEXT TYPE="BRIEF"><TITLE>TARN RISES</TITLE></TEXT>
</REUTERS>
"""

NEWSML = """\
<?xml version="1.0" encoding="utf-8" ?>
<newsitem itemid="4410" id="root" date="1997-02-03" xml:lang="en">
<title>SWITZERLAND: Zürich snow</title>
<headline>Zürich snow</headline>
<text>
<p>Snow shut Zürich's
airport &amp; roads.</p>
<p><![CDATA[Delays of <1 hour remain.]]></p>
</text>
<copyright>(c) Nobody</copyright>
</newsitem>
"""

NITF = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE nitf SYSTEM "absent/nitf.dtd">
<nitf>
  <head><docdata><doc-id id-string="91"/></docdata>
    <pubdata date.publication="19920611T000000" name="The Courier"/></head>
  <body>
    <body.head><hedline><hl1>Seal visits lock</hl1></hedline></body.head>
    <body.content>
      <block class="lead_paragraph"><p>A seal swam up the canal.</p></block>
      <block class="full_text">
        <p>A seal swam up the <location>canal</location>.</p>
        <p>It left by the caf&eacute;.</p>
      </block>
    </body.content>
  </body>
</nitf>
"""

WIKI = """\
<doc id="5" url="https://en.wikipedia.org/wiki?curid=5" title="The "Bass" Rock">
The "Bass" Rock

The rock is steep,<br>with a<b and c>d.
Tags such as <doc> and </doc> are R&B; text.

</doc>
<doc id="6" url="https://en.wikipedia.org/wiki?curid=6" title="Stub">
Stub

</doc>
"""

JSONL = """\
{"id": 17, "Date": "2020-05-06T23:30:00-05:00", "source": "Courier", "lang": "en", "text": "One.\\r\\nTwo."}

{"text": "Tres.", "metadata": {"language": "es"}}
{"id": "x", "text": null}"""

WET = warc_record("warcinfo", "software: none\r\n") + warc_record(
    "conversion",
    "Menú del día\nWARC/1.0 is only text here",
    "WARC-Target-URI: https://example.org/a\r\nWARC-Date: 2023-02-01T10:00:00Z\r\n"
    "WARC-Identified-Content-Language: spa,eng\r\n",
)

CONLLU = (
    "# newdoc id = d1\n# text = It sank.\n"
    + conllu_tokens((1, "It", "_"), (2, "sank", "SpaceAfter=No"), (3, ".", "_"))
    + "\n# sent_id = 2\n"
    + conllu_tokens(
        ("1-2", "Del", "_"),
        (1, "De", "_"),
        (2, "el", "_"),
        ("2.1", "ghost", "_"),
        (3, "mar", "SpaceAfter=No"),
        (4, "!", "_"),
    )
    + "\n# newdoc\n"
    + conllu_tokens((1, "Calm", "_"))
    + "\n"
)

TEXT = "The bank  closed. \n\nA naïve\x0cline\u2028goes on\n  \nLast"

SAMPLES = {
    "gigaword": GIGAWORD,
    "trec": TREC,
    "reuters": REUTERS,
    "newsml": NEWSML,
    "nitf": NITF,
    "wikiextractor": WIKI,
    "jsonl": JSONL,
    "wet": WET,
    "conllu": CONLLU,
    "text": TEXT,
}
