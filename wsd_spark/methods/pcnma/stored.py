"""PCNMA's model in a store: the table `terms`, and `latent` with a file for each part of speech."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from wsd_spark.methods.pcnma.assignment import Folded, LatentSpace, Topics
from wsd_spark.methods.pcnma.model import PcnmaModel
from wsd_spark.methods.pcnma.settings import PcnmaSettings
from wsd_spark.methods.pcnma.usage import WordSenses
from wsd_spark.senses.stored import StoredSenses
from wsd_spark.store.folder import Folder, part_name
from wsd_spark.store.manifest import DataFile

_LATENT = (*Topics._fields, "targets", "offsets", "word_weights", "shares", *Folded._fields)


def write_model(out: Folder, model: PcnmaModel) -> dict[str, list[DataFile]]:
    """Matrices are flat, row after row. ``offsets`` say which senses belong to each target."""
    space, latent = model.space, []
    for letter, topics in space.topics.items():
        own = [word for word in model.targets if space.letter(word.term) == letter]
        columns = zip(*((word.word_weights, word.shares, *word.senses) for word in own), strict=True)
        offsets = np.cumsum([0, *(len(word.shares) for word in own)])
        arrays = *topics, np.array([word.term for word in own]), offsets, *map(np.concatenate, columns)
        flat = {name: array.ravel() for name, array in zip(_LATENT, arrays, strict=True)}
        latent.append((out / "latent").write_arrays(f"{letter}.arrow", flat, rows=len(own), compress=True))
    graph = {"terms": space.terms, "indices": space.edges.indices, "indptr": space.edges.indptr}
    terms = (out / "terms").write_arrays(part_name(0, "arrow"), graph, rows=len(space.terms))
    return {"terms": [terms], "latent": latent}


def read_model(senses: StoredSenses) -> PcnmaModel:
    """Words that were added later have a factorisation of their own, in another folder."""
    tables, weight = senses.result.tables, senses.result.settings(PcnmaSettings).topic_weight
    models = [
        _read(
            senses.folder, terms, [file for file in tables["latent"] if _home(file) == _home(terms)], weight
        )
        for terms in tables["terms"]
    ]
    return replace(models[0], added=tuple(models[1:]))


def _home(file: DataFile) -> str:
    return file.path.rsplit("/", 2)[0]


def _read(folder: Folder, graph: DataFile, latent: list[DataFile], topic_weight: float) -> PcnmaModel:
    terms, indices, indptr = folder.read_arrays(graph, ["terms", "indices", "indptr"])
    edges = sparse.csr_array((np.ones(len(indices), bool), indices, indptr), shape=(len(terms), len(terms)))
    topics, targets = {}, []
    for file in latent:
        arrays = dict(zip(_LATENT, folder.read_arrays(file, _LATENT), strict=True))
        ids, shares = arrays["targets"].tolist(), arrays["shares"]
        width = len(arrays["topics"]) // len(shares)
        topics[terms[ids[0]].as_py()[-1]] = Topics(
            *(arrays[name].reshape(-1, width) for name in Topics._fields)
        )
        folded = Folded(*(arrays[name].reshape(-1, width) for name in Folded._fields))
        weights = np.split(arrays["word_weights"], len(ids))
        for term, own, (start, end) in zip(ids, weights, pairwise(arrays["offsets"]), strict=True):
            targets.append(WordSenses(term, folded.select(slice(start, end)), shares[start:end], own))
    space = LatentSpace(terms, topics, edges, topic_weight)
    return PcnmaModel(space, sorted(targets, key=lambda word: terms[word.term].as_py()))
