"""Words that the ends of lines have cut in two. The text is model-written."""

import json
from collections import Counter

import pytest

from wsd_spark.corpus.reading import read_documents
from wsd_spark.files import Opener
from wsd_spark.settings.reading import ReadSettings

PRINTED = "Die Regie-\nrung in Nord-\nAmerika ver-\nhandelt wei-\nter"
WRAPPED = "我们去银\n行存钱"
FORMS = {
    "a.txt": lambda text: f"{text}\n".replace("\n", "\r\n"),
    "a.jsonl": lambda text: json.dumps({"text": text}),
    "a.csv": lambda text: f'id,text\n1,"{text}"\n',
    "a.sgml": '<DOC id="X_1" type="story" >\n<TEXT>\n<P>\n{}\n</P>\n</TEXT>\n</DOC>\n'.format,
    "a.trec": "<DOC>\n<DOCNO> X1 </DOCNO>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n".format,
    "a.xml": lambda text: "<TEI><text><p>{}</p></text></TEI>".format(text.replace("\n", "<lb/>\n")),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, tally=None, **settings):
        (tmp_path / name).write_bytes(FORMS[name](text).encode())
        tally = Counter() if tally is None else tally
        return list(read_documents(str(tmp_path / name), ReadSettings(**settings), Opener(), tally))

    return read


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("layout", [{}, {"paragraphs": True}, {"text_unit": "file"}])
def test_hyphenated_words_are_joined_on_request(read, name, layout):
    def words(**settings):
        return " ".join(document.text for document in read(name, PRINTED, **layout, **settings)).split()

    assert " ".join(words(join_hyphenated=True)) == "Die Regierung in Nord- Amerika verhandelt weiter"
    assert words() == PRINTED.split()


def test_the_setting_is_offered_and_lines_keep_their_numbers(read):
    read("a.txt", PRINTED, tally := Counter())
    assert ["--join-hyphenated" in note for note in tally] == [True]
    documents = read("a.txt", PRINTED, tally := Counter(), join_hyphenated=True)
    assert [document.doc_id for document in documents] == ["1", "3"]
    assert not tally


@pytest.mark.parametrize("name", FORMS)
def test_text_for_the_segmenter_is_unwrapped_without_a_space(read, name):
    assert read(name, WRAPPED, paragraphs=True, segmenter="icu")[0].text == "我们去银行存钱"
    assert read(name, WRAPPED, paragraphs=True)[0].text == "我们去银 行存钱"
