import pytest

from wsd_spark import InputError, passwords
from wsd_spark.settings.base import Settings


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://ann:secret@host:22/a@b/c", "sftp://ann@host:22/a@b/c"),
        ("ftp://ann:p@ss:w0rd@host", "ftp://ann@host"),
        ("https://ann:1234@host/x.gz", "https://ann@host/x.gz"),
        ("ftp://ann@example.org:secret@host/x", "ftp://ann@example.org@host/x"),
        ("--to=sftp://ann:secret@host/pairs.tsv", "--to=sftp://ann@host/pairs.tsv"),
        ("zip://*.txt::sftp://ann:secret@[::1]/a.zip", "zip://*.txt::sftp://ann@[::1]/a.zip"),
    ],
)
def test_a_password_is_set_aside_and_put_back(url, shown):
    assert passwords.set_aside(url) == shown
    assert passwords.restore(shown) == url
    assert str(InputError(f"cannot list {url} today")) == f"cannot list {shown} today"


@pytest.mark.parametrize(
    "text",
    [
        "abfs://container@account.dfs.core.windows.net/news",
        "https://host:8443/mail/ann@example.org",
        "s3://bucket/12:30@night.txt",
        "zip://a.txt::s3://bucket/ann@example.org",
        "/data/ann:1@host",
        "--storage-option=endpoint_url=https://ann:secret@host",
    ],
)
def test_other_text_stays(text):
    assert passwords.set_aside(text) == text


def test_a_password_goes_to_no_other_user_or_host():
    passwords.set_aside("sftp://ann:secret@one/news")
    for url in "sftp://ann@two/news", "sftp://bob@one/news", "sftp://ann@one:2222/news", "ftp://ann@one/news":
        assert passwords.restore(url) == url


def test_settings_hold_no_password():
    class Lists(Settings):
        one: str
        several: tuple[str, ...]

    url, shown = "sftp://ann:secret@host/stop.txt", "sftp://ann@host/stop.txt"
    assert Lists(one=url, several=["bank", url]).stored() == {"one": shown, "several": ["bank", shown]}
