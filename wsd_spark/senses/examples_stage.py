"""The last step of induce: the text of each sense's typical contexts, fetched by their places."""

from functools import partial

import numpy as np

from wsd_spark.arrays import groups
from wsd_spark.engine.job import Site
from wsd_spark.store.folder import Folder
from wsd_spark.store.manifest import DataFile
from wsd_spark.text.excerpts import surroundings
from wsd_spark.text.tokens import Tokenizer

_PARTS_PER_TASK = 8


def fetch_excerpts(
    site: Site, documents: list[DataFile], tokenizer: Tokenizer, places: np.ndarray
) -> list[str]:
    """An excerpt for each row of ``places``: a part's number, and a start and end among its tokens."""
    by_part = list(groups(places[:, 0]))
    wanted = [(documents[part], places[members, 1:]) for part, members in by_part]
    batches = site.engine.share_out(wanted, [0] * len(wanted), _PARTS_PER_TASK)
    fetched = site.engine.map("examples", partial(_excerpts, site.out, tokenizer), batches)
    excerpts = np.empty(len(places), object)
    excerpts[np.argsort(places[:, 0], kind="stable")] = [excerpt for batch in fetched for excerpt in batch]
    return excerpts.tolist()


def _excerpts(folder: Folder, tokenizer: Tokenizer, parts: list[tuple[DataFile, np.ndarray]]) -> list[str]:
    excerpts = []
    for part, spans in parts:
        column = folder.read_table(part, ["text"])["text"]
        numbers, starts, ends = tokenizer.tokenize(column).locate(spans[:, 0], spans[:, 1] - 1)
        texts = {number: column[number].as_py() for number in np.unique(numbers)}
        for number, start, end in zip(numbers, starts.tolist(), ends.tolist(), strict=True):
            left, right = surroundings(texts[number], start, end)
            excerpts.append(left + texts[number][start:end] + right)
    return excerpts
