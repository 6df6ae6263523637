"""Keeps the password of a URL like ``sftp://USER:PASSWORD@HOST/news`` out of all that is printed or stored.

It is taken out where a URL comes in, and held in memory. Only the opener of files puts it back.
"""

import re
from typing import Any

_LOGIN = re.compile(
    r"""(?P<user> \b[a-zA-Z][a-zA-Z0-9+]{0,20}:// [^\s/:\[]{0,256} )
    : (?! : | \d*/ )  # not a chained URL, and not a port
    (?P<password> \S{1,4096}? ) @ (?P<host> [^\s/@]* ) (?= / | \s | $ )""",
    re.VERBOSE,
)
_USER_AND_HOST = re.compile(r"(?P<user>\b[a-zA-Z][a-zA-Z0-9+]*://[^\s/:]*)@(?P<host>[^\s/@]*)")
_URL = re.compile(r"(?:--[\w-]+=)?(?:\w+::)*[a-zA-Z][a-zA-Z0-9+]*://")  # alone, or as a flag's value

known: dict[str, str] = {}  # the password of each PROTOCOL://USER@HOST that this process has been given


def hide(text: str) -> str:
    """``text`` without the passwords of any URLs in it."""
    return _LOGIN.sub(r"\g<user>@\g<host>", text)


def set_aside(url: Any) -> Any:
    """``url`` without its password, which is kept for `restore`. Any other value is returned as it is."""
    if not isinstance(url, str) or "@" not in url or not _URL.match(url):
        return url
    for login in _LOGIN.finditer(url):
        known[f"{login['user']}@{login['host']}"] = login["password"]
    return hide(url)


def restore(url: str) -> str:
    """``url`` with the password that was set aside for its user and host, if there is one."""

    def complete(login: re.Match[str]) -> str:
        return f"{login['user']}:{known[login[0]]}@{login['host']}" if login[0] in known else login[0]

    return _USER_AND_HOST.sub(complete, url) if known else url
