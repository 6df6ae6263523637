import base64
import json
import re
import zlib
from urllib.parse import quote

MARKUP = '</script><img src=x onerror="window.ran=1"><!--&amp;'


def visit(page, file, word=None):
    """Opens the start page or a word's, and waits until it is drawn."""
    page.goto(file.as_uri() + "#" + (f"word={quote(word, safe='')}" if word else ""))
    settled(page)


def settled(page):
    page.wait_for_function("document.body.dataset.shown === location.hash")


def scripts_of(store):
    """The scripts that the store's page loads its words from."""
    folder = (store / "report.html").read_text().partition('{"folder":"')[2].partition('"')[0]
    return sorted((store / folder).glob("words-*.js"))


def words_of(store):
    return {word["name"]: word for script in scripts_of(store) for word in unpacked(script.read_text())}


def unpacked(script):
    return json.loads(zlib.decompress(base64.b64decode(script.split('"')[1])))


def page_text(file):
    """A page, and the data of the words that it holds."""
    text = file.read_text()
    return text + "".join(str(unpacked(script)) for script in re.findall(r'receiveWords\(\d+, "[^"]*"', text))
