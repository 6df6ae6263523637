"""The archive that docs/guides/deployment.md has users ship, made without a package index."""

import tarfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import wsd_spark


def pack_environment(archive):
    """What `pip install --target` would install, less pyspark, taken from the running environment."""
    folders = {"wsd_spark": Path(wsd_spark.__file__).parent}
    for distribution in map(metadata.distribution, _dependencies("wsd-spark")):
        for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            folders[name] = distribution.locate_file(name)
    with tarfile.open(archive, "w:gz", compresslevel=0, dereference=True) as tar:
        for name, folder in folders.items():
            tar.add(folder, name, filter=lambda entry: None if entry.name.endswith("/tests") else entry)


def _dependencies(name):
    requirements = [Requirement(line) for line in metadata.requires(name) or []]
    direct = {need.name for need in requirements if not need.marker or need.marker.evaluate({"extra": ""})}
    direct.discard("pyspark")
    return direct.union(*map(_dependencies, direct))
