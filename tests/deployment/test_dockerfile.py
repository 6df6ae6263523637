"""No test builds the image. These keep the Dockerfile in step with the project."""

import re
import tomllib

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tests.deployment.standalone import REPOSITORY

DOCKERFILE = (REPOSITORY / "Dockerfile").read_text()
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]


def test_it_copies_what_the_build_needs_and_nothing_that_is_gone():
    copied = {name for names in re.findall(r"^COPY (.+) \S+$", DOCKERFILE, re.M) for name in names.split()}
    assert copied >= {"pyproject.toml", PROJECT["readme"], "wsd_spark", "jobs"}
    assert all((REPOSITORY / name).exists() for name in copied)


def test_its_python_spark_and_extras_are_ones_that_the_project_allows():
    arguments = dict(re.findall(r"^ARG (\w+)=(.+)", DOCKERFILE, re.M))
    (pyspark,) = (need for need in map(Requirement, PROJECT["dependencies"]) if need.name == "pyspark")
    assert arguments["SPARK_VERSION"] in pyspark.specifier
    assert re.search(r"venv --python (\S+)", DOCKERFILE)[1] in SpecifierSet(PROJECT["requires-python"])
    assert set(arguments["EXTRAS"].split(",")) <= PROJECT["optional-dependencies"].keys()
