"""Asks the configured package indexes which versions of a distribution they have."""

from __future__ import annotations

import base64
import configparser
import contextlib
import functools
import html.parser
import http.client
import json
import os
import re
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator, Mapping
from pathlib import Path

import platformdirs
import tomli

from factlint.api import Truth, folders_above, join, name_of, observed
from factlint.api.dependencies import declarations

DEFAULT_INDEX = "https://pypi.org/simple"
_TIMEOUT_SECONDS = 10
_FRESH_SECONDS = 60
_MAX_PAGE_BYTES = 64 * 1024 * 1024
_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"


class NoAnswer(Exception):
    """An index did not say whether it has the distribution. The message gives the cause."""


@observed
def configured_indexes(truth: Truth, path: str) -> tuple[str, ...]:
    """The main index of each installer that has one set, else the default; then the extra ones."""
    environ = truth.run.environ
    manifests = declarations(truth, path).manifests
    main = [found.index for found in manifests]
    main += [
        environ.get(name, "") for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
    ]
    extra = [url for found in manifests for url in found.extra_indexes]
    for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS"):
        # uv lets an index be given as `name=url`.
        extra += [re.sub(r"^[\w-]+=", "", url) for url in environ.get(name, "").split()]
    stored = [*_uv_indexes(truth, path), *_pip_indexes(environ)]
    extra += [url for url, is_main in stored if not is_main]
    main = [*filter(None, main)] or [url for url, is_main in stored if is_main] or [DEFAULT_INDEX]
    return tuple(dict.fromkeys(url.rstrip("/") for url in (*main, *extra)))


@observed
def released_versions(truth: Truth, index: str, name: str) -> tuple[str, ...] | NoAnswer | None:
    """None if the index says that it has no such distribution."""
    truth.seconds_left()
    return _ask(index, name, int(time.monotonic() / _FRESH_SECONDS))


def shown(index: str) -> str:
    """Only the host, since credentials can be anywhere else in an index's address."""
    return index.partition("://")[2].partition("/")[0].rpartition("@")[2] or "a local index"


@functools.lru_cache(maxsize=1024)
def _ask(index: str, name: str, period: int) -> tuple[str, ...] | NoAnswer | None:
    try:
        with urllib.request.urlopen(_request(index, name), timeout=_TIMEOUT_SECONDS) as reply:
            page = reply.read(_MAX_PAGE_BYTES).decode(errors="replace")
            is_json = "json" in reply.headers.get_content_type()
        files = [f["filename"] for f in json.loads(page)["files"]] if is_json else _links(page)
    except urllib.error.HTTPError as error:
        error.close()
        return None if error.code == 404 else NoAnswer(f"answered {error.code}")
    except (OSError, http.client.HTTPException):
        return NoAnswer("could not be reached")
    except (ValueError, KeyError, TypeError):
        return NoAnswer("is not a package index that can be asked")
    return tuple(dict.fromkeys(_versions(files))) or NoAnswer("lists no files")


def _request(index: str, name: str) -> urllib.request.Request:
    parts = urllib.parse.urlsplit(index)
    if parts.scheme not in ("http", "https"):
        raise ValueError(parts.scheme)
    login, _, host = parts.netloc.rpartition("@")
    url = parts._replace(netloc=host, path=f"{parts.path}/{name}/").geturl()
    request = urllib.request.Request(url, headers={"Accept": _ACCEPT})
    if login:
        secret = urllib.parse.unquote_to_bytes(login if ":" in login else f"{login}:")
        request.add_unredirected_header(
            "Authorization", f"Basic {base64.b64encode(secret).decode()}"
        )
    return request


class _Links(html.parser.HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.files: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (target := dict(attrs).get("href")):
            path = urllib.parse.urlsplit(target).path
            self.files.append(urllib.parse.unquote(name_of(path)))


def _links(page: str) -> list[str]:
    parser = _Links()
    parser.feed(page)
    return parser.files


def _versions(files: list[str]) -> Iterator[str]:
    from packaging.utils import parse_sdist_filename, parse_wheel_filename

    for name in files:
        with contextlib.suppress(ValueError):
            parse = parse_wheel_filename if name.endswith(".whl") else parse_sdist_filename
            yield str(parse(name)[1])


def _pip_indexes(environ: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    folders = [
        Path("/etc"),
        platformdirs.site_config_path("pip", appauthor=False),
        Path.home() / ".pip",
        Path(environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "pip"),
        platformdirs.user_config_path("pip", appauthor=False, roaming=True),
    ]
    named = environ.get("PIP_CONFIG_FILE", "")
    parser = configparser.RawConfigParser(strict=False)
    with contextlib.suppress(configparser.Error, UnicodeError):
        if named != os.devnull:
            parser.read([*(folder / name for folder in folders), named], encoding="utf-8-sig")
    for section in ("global", "install"):
        for key in ("index-url", "extra-index-url", "find-links"):
            urls = parser.get(section, key, fallback="").split()
            yield from ((url, key == "index-url") for url in urls)


def _uv_indexes(truth: Truth, path: str) -> Iterator[tuple[str, bool]]:
    texts = [truth.text(join(folder, "uv.toml")) for folder in folders_above(path)]
    home = truth.run.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    with contextlib.suppress(OSError, UnicodeError):
        texts.append(Path(home, "uv/uv.toml").read_text(encoding="utf-8-sig"))
    for text in texts:
        with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
            table = tomli.loads(text)
            yield from ((str(e["url"]), bool(e.get("default"))) for e in table.get("index", ()))
            yield from ((str(url), False) for url in table.get("extra-index-url", ()))
            yield str(table["index-url"]), True
