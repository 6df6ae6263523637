import os
import zipfile

import fsspec
import pytest

from tests.corpus.reading_support import texts
from wsd_spark.corpus.inputs import find_inputs
from wsd_spark.errors import InputError, WsdSparkError
from wsd_spark.files import Opener

DATA = ["_part.txt", "a.txt", "licensed_goods.txt", "sub/b.gz", "sub/deep/c.txt", "x[1].txt", "x1.txt"]
CLUTTER = [".DS_Store", "LICENSE", "README.md", "_SUCCESS", "sub/.b.gz.crc"]
IN_IGNORED_FOLDERS = [".git/d.txt", "_temporary/0/e.txt", "out/f.txt", "out/wsd-spark-store.json"]


@pytest.fixture(params=["file", "memory"])
def root(request, tmp_path):
    url = str(tmp_path) if request.param == "file" else f"memory://{tmp_path.name}"
    for name in DATA + CLUTTER + IN_IGNORED_FOLDERS:
        with fsspec.open(f"{url}/{name}".replace("[1]", "(1)"), "wb") as file:
            file.write(b"word")
    fs, path = Opener().locate(url)
    fs.pipe_file(f"{path}/x[1].txt", b"word")
    fs.rm_file(f"{path}/x(1).txt")
    return url


def names(root, *paths):
    listing = find_inputs([f"{root}/{path}" for path in paths], Opener())
    prefix = f"{root}/"
    return [f.url.removeprefix(prefix) for f in listing.files], [
        u.removeprefix(prefix) for u in listing.ignored
    ]


def test_a_folder(root):
    assert names(root, "") == (sorted(DATA), sorted([*CLUTTER, ".git", "_temporary", "out"]))


def test_globs(root):
    assert names(root, "**/*.txt") == (sorted(set(DATA) - {"sub/b.gz"}), [".git", "_temporary", "out"])
    assert names(root, "s*") == (["sub/b.gz", "sub/deep/c.txt"], ["sub/.b.gz.crc"])
    assert names(root, "*") == names(root, "")
    assert names(root, "x[0-9].txt")[0] == ["x1.txt"]
    assert names(root, "x[1].txt")[0] == ["x[1].txt"]


def test_a_named_file_is_read_and_each_file_is_listed_once(root):
    files, ignored = names(root, "sub", "README.md", "", "a.txt")
    assert files == sorted([*DATA, "README.md"])
    assert "README.md" not in ignored


def test_size_and_version(root):
    (before,) = find_inputs([f"{root}/a.txt"], Opener()).files
    with fsspec.open(before.url, "wb") as file:
        file.write(b"ward")
    if os.path.exists(before.url):  # noqa: PTH110
        os.utime(before.url, (1, 1))
    (after,) = find_inputs([f"{root}/a.txt"], Opener()).files
    assert before.size == after.size == 4
    assert before.modified != after.modified


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("absent", "does not exist"),
        ("*.xml", "matches no file"),
        ("out", "is a store"),
        ("R*", "only README.md"),
    ],
)
def test_nothing_to_read(root, path, message):
    with pytest.raises(InputError, match=message):
        names(root, "a.txt", path)


def test_links_and_relative_paths(tmp_path, monkeypatch):
    for folder in ("corpus", "elsewhere"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a").write_text("word")
    for name, target in {"again": "a", "loop": ".", "more": "../elsewhere", "broken": "gone"}.items():
        (tmp_path / "corpus" / name).symlink_to(target)
    monkeypatch.chdir(tmp_path)
    for path in ("corpus", "corpus/*", "./elsewhere/../corpus/"):
        urls = [file.url for file in find_inputs([path], Opener()).files]
        assert urls == [str(tmp_path / name) for name in ("corpus/a", "corpus/gone", "elsewhere/a")]


def test_a_deep_glob_follows_links_and_not_their_loops(tmp_path):
    for name in "dumps/a.gz", "disk/2024/b.gz", "disk/2024/c.txt":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("word")
    for name, target in {"dumps/more": "../disk", "dumps/loop": ".", "disk/back": "../dumps"}.items():
        (tmp_path / name).symlink_to(target)
    assert names(tmp_path, "dumps/**/*.gz")[0] == ["disk/2024/b.gz", "dumps/a.gz"]
    assert names(tmp_path, "dumps/**/2024/*")[0] == ["disk/2024/b.gz", "disk/2024/c.txt"]


@pytest.mark.parametrize("path", ["", "**/*.txt", "*/deep/*"])
@pytest.mark.parametrize("root", ["file"], indirect=True)
def test_a_folder_that_cannot_be_listed_is_not_passed_over(root, path, monkeypatch):
    def scandir(folder, real=os.scandir):
        if folder.endswith("deep"):
            raise PermissionError(13, "Permission denied", folder)
        return real(folder)

    with monkeypatch.context() as patch, pytest.raises(WsdSparkError, match="deep: Permission") as caught:  # noqa: PT012
        patch.setattr(os, "scandir", scandir)
        names(root, path)
    assert caught.value.exit_status == 1


@pytest.mark.parametrize("path", ["lake", "lake/news/**/*.parquet", "lake/news/data/day=1/a.parquet"])
@pytest.mark.parametrize(
    ("log", "kind"),
    [("_delta_log/0.json", "delta"), (".hoodie/a", "hudi"), ("metadata/v1.metadata.json", "iceberg")],
)
def test_a_table_with_a_log_of_deletions_is_refused(root, path, log, kind):
    fsspec.open(f"{root}/lake/news/data/day=1/a.parquet", "wb").open().close()
    assert names(root, path)[0] == ["lake/news/data/day=1/a.parquet"]
    fsspec.open(f"{root}/lake/news/{log}", "wb").open().close()
    with pytest.raises(InputError, match=f'lake/news is a table .*format."{kind}".*DataFrame'):
        names(root, path)


def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe or device"):
        names(tmp_path, "pipe")


def test_files_in_a_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("news/one.txt", "river bank")
        archive.writestr("README", "about")
    for url in ("zip://**", "zip://", "zip://news"):
        (file,) = find_inputs([f"{url}::{tmp_path}/a.zip"], Opener()).files
        assert texts(file.url) == ["river bank"]
