"""Paths as plain POSIX text, with marks for the places that have no fixed name.

With the repository's root and the working directory spelled as absolute paths, `posixpath` gives
the meaning of every operation that `os.path` and `pathlib` offer.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable

# Any text at all: a parameter, a function's result.
HOLE = "\x01"
# Climbing out of either place lands in holes.
ROOT = f"/{HOLE}" * 12 + "/\x02"
CWD = f"/{HOLE}" * 12 + "/\x03"


def in_repository(path: str) -> str:
    return posixpath.join(ROOT, path) if path else ROOT


def absolute(path: str) -> str:
    return path if path.startswith(HOLE) else posixpath.normpath(posixpath.join(CWD, path))


def joined(*parts: str) -> str:
    return posixpath.join(*parts) if parts else "."


def parent(path: str) -> str:
    """As pathlib has it: `..` is a name like any other, and a last slash means nothing."""
    return dirname(path.rstrip("/").removesuffix("/.")) or "."


def dirname(path: str) -> str:
    # A hole in the last part may hide any number of folders.
    return HOLE if HOLE in posixpath.basename(path) else posixpath.dirname(path)


def name(path: str) -> str:
    last = posixpath.basename(path.rstrip("/"))
    return last if last.isprintable() else HOLE


def stem(path: str) -> str:
    return posixpath.splitext(name(path))[0]


def _with_suffix(path: str, suffix: str) -> str:
    return posixpath.splitext(path)[0] + suffix


def _at_home(path: str) -> str:
    return HOLE + path[1:] if path.startswith("~") else path


def _same(path: str) -> str:
    return path


Operation = Callable[..., str]
FUNCTIONS: dict[str, Operation] = {
    **{f"pathlib.{cls}": joined for cls in ("Path", "PurePath", "PosixPath", "PurePosixPath")},
    "anyio.Path": joined,
    "builtins.str": _same,
    "importlib.resources.as_file": _same,
    "importlib_resources.as_file": _same,
    "os.fspath": _same,
    "os.getcwd": lambda: CWD,
    "os.path.abspath": absolute,
    "os.path.basename": name,
    "os.path.dirname": dirname,
    "os.path.expanduser": _at_home,
    "os.path.join": joined,
    "os.path.normpath": lambda path: path if HOLE in name(path) else posixpath.normpath(path),
    "os.path.realpath": absolute,
    "pathlib.Path.cwd": lambda: CWD,
}
METHODS: dict[str, Operation] = {
    "absolute": lambda path: path if path.startswith(HOLE) else joined(CWD, path),
    "as_posix": _same,
    "expanduser": _at_home,
    "joinpath": joined,
    "resolve": absolute,
    "with_name": lambda path, last: joined(parent(path), last),
    "with_suffix": _with_suffix,
}
PROPERTIES: dict[str, Operation] = {"parent": parent, "name": name, "stem": stem}
CONSTANTS = {
    f"{module}.{constant}": text
    for module in ("os", "os.path")
    for constant, text in (("sep", "/"), ("pardir", ".."), ("curdir", "."))
}
