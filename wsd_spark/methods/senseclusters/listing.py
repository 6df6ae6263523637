"""Clusters as text for people to read, and dendrograms in the Newick format for tree viewers."""

from collections.abc import Iterator

import numpy as np

from wsd_spark.clustering import UNCLUSTERED, Dendrogram
from wsd_spark.instances import Instance
from wsd_spark.methods.senseclusters.discriminator import WordClusters

_SIDE = 60  # characters shown each side of the head
_MAX_BRANCHES = 30


def summary_lines(result: WordClusters) -> Iterator[str]:
    """A line for the word, and one for each cluster."""
    yield _heading(result)
    for cluster, (size, label) in enumerate(zip(result.clustering.sizes, result.labels, strict=True)):
        sense = result.senses[cluster]
        marks = ", ".join((label.discriminating or label.descriptive)[:4] or label.words[:6])
        yield f"  {result.cluster_name(cluster):<14} {size:>6,}  {marks}" + (
            f"  = {sense.name}" if sense else ""
        )


def cluster_lines(result: WordClusters) -> Iterator[str]:
    """Each cluster's labels and instances, then the unclustered instances and the top of the dendrogram."""
    yield f"# {_heading(result)}"
    for cluster, (size, label) in enumerate(zip(result.clustering.sizes, result.labels, strict=True)):
        yield f"\n## {result.cluster_name(cluster)}: {_count(size, 'instance')}"
        yield f"words:          {', '.join(label.words)}"
        yield f"descriptive:    {', '.join(label.descriptive)}"
        yield f"discriminating: {', '.join(label.discriminating)}"
        if sense := result.senses[cluster]:
            yield f"dictionary:     {sense.name}: {sense.gloss}"
        yield from _concordance(result, cluster)
    if result.n_unclustered:
        yield f"\n## unclustered: {_count(result.n_unclustered, 'instance')}"
        yield from _concordance(result, UNCLUSTERED)
    if tree := result.clustering.dendrogram:
        yield "\n## the last merges of the dendrogram"
        yield from _top_of_tree(result, tree)
    yield ""


def newick(result: WordClusters, tree: Dendrogram) -> str:
    """A word's tree, with instance ids for leaves. A branch's length is the similarity lost along it."""
    n = len(tree.leaves)
    levels = np.concatenate([np.full(n, tree.similarities[0]), tree.similarities])
    parts: list[str] = []
    pending: list[int | str] = [f"{_quoted(result.word)};", 2 * n - 2]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < n:
            parts.append(_quoted(result.instances[tree.leaves[node]].instance_id))
        else:
            left, right = tree.children[node - n].tolist()
            lengths = np.abs(levels[[left, right]] - levels[node])
            pending += [f":{lengths[1]:.4g})", right, f":{lengths[0]:.4g},", left, "("]
    return "".join(parts)


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _heading(result: WordClusters) -> str:
    counts = _count(len(result.instances), "instance"), _count(len(result.labels), "cluster")
    return f"{result.word}: {', '.join(counts)}, {result.n_unclustered:,} unclustered"


def _concordance(result: WordClusters, cluster: int) -> Iterator[str]:
    members = [result.instances[row] for row in np.flatnonzero(result.clustering.labels == cluster)]
    width = max(len(instance.instance_id) for instance in members)
    for instance in sorted(members, key=lambda instance: (len(instance.instance_id), instance.instance_id)):
        yield f"  {instance.instance_id:<{width}}  {_excerpt(instance)}"


def _excerpt(instance: Instance) -> str:
    if instance.head is None:
        return instance.text[: 2 * _SIDE]
    text, (start, end) = instance.text, instance.head
    return f"{text[:start][-_SIDE:]:>{_SIDE}}[{text[start:end]}]{text[end : end + _SIDE]}"


def _top_of_tree(result: WordClusters, tree: Dendrogram) -> Iterator[str]:
    """The merges above the clusters, each with the similarity at which it happened."""
    n, labels = len(tree.leaves), result.clustering.labels[tree.leaves]
    sizes, clusters = [1] * n, [{label} for label in labels.tolist()]
    for left, right in tree.children:
        sizes.append(sizes[left] + sizes[right])
        clusters.append(clusters[left] | clusters[right])

    def branch(node: int, stem: str, indent: str) -> Iterator[str]:
        if len(clusters[node]) == 1 or node < 2 * n - _MAX_BRANCHES:
            names = (
                "unclustered" if c == UNCLUSTERED else result.cluster_name(c) for c in sorted(clusters[node])
            )
            yield f"{stem}{', '.join(names)} ({sizes[node]:,})"
        else:
            yield f"{stem}{tree.similarities[node - n]:.4g}"
            yield from branch(tree.children[node - n, 0], f"{indent}├─ ", f"{indent}│  ")
            yield from branch(tree.children[node - n, 1], f"{indent}└─ ", f"{indent}   ")

    return branch(2 * n - 2, "", "")
