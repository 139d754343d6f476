"""The data files that the repository's code may load, and what an edit takes out of them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.api import (
    EXAMPLE_MARKS,
    Edit,
    File,
    Truth,
    Unreadable,
    Withdrawn,
    fact,
    is_aside,
    is_test,
)
from factlint.api.data import DATA_FILES, Format, documents, format_of

# Searching the repository is dear, so it is done only for names that suggest it will pay.
CONFIG_LIKE = re.compile(r"(?i)conf|cfg|setting|param|opt(ion)?s?$|yaml|toml|rules|path|file")
# A tool that reads one of these from the working directory reads its user's, not its own.
IN_EVERY_PROJECT = ("pyproject.toml", "setup.cfg", "tox.ini", "package.json")
_EXAMPLE_PART = re.compile(rf"[._-]({'|'.join(EXAMPLE_MARKS)})\b")
_NAMES_DATA = re.compile(r"""\.(ya?ml|toml|json|ini|cfg|conf)["']|ConfigParser|yaml\.\w*load""")
_MAY_LOAD = re.compile(r"(?i)load|config|settings")
_TAKES_ARGUMENT = re.compile(r"def (\w+)\((?!(?:self|cls)?\))")
_MAX_SEARCHED = 200


def may_reach_config(truth: Truth, file: File) -> bool:
    """False for most code, which is then spared the tracing."""
    top = file.path.partition("/")[0]
    is_loaded = any(not is_aside(path) or path.startswith(top) for path in loading_files(truth))
    return is_loaded or bool(truth.settings.config_files or _NAMES_DATA.search(file.text))


@fact
def named_configs(truth: Truth) -> dict[str, frozenset[str]]:
    """The data files that Python seems to load, each with the files that do."""
    paths = truth.paths(*DATA_FILES, *(f"{data}.{w}" for data in DATA_FILES for w in EXAMPLE_MARKS))
    own = [p for p in paths if not (is_test(p) or p[0] == "." or p.endswith(IN_EVERY_PROJECT))]
    own = [path for path in own if "templates/" not in path]
    if len(own) > _MAX_SEARCHED:
        own = [path for path in own if CONFIG_LIKE.search(path)][:_MAX_SEARCHED]
    users = {path: {user for user in _users(truth, path) if not is_test(user)} for path in own}
    loaders = {user for user in set().union(*users.values()) if _MAY_LOAD.search(truth.text(user))}
    return {path: frozenset(found & loaders) for path, found in users.items() if found & loaders}


@fact
def loading_files(truth: Truth) -> frozenset[str]:
    return frozenset().union(*named_configs(truth).values())


@fact
def key_lines(truth: Truth, path: str) -> dict[tuple[str, ...], int]:
    """The line of each key of a data file, by the keys that lead to it."""
    file, format = truth.file(path), format_of(_EXAMPLE_PART.sub("", path))
    try:
        entries = _entries(file, format) if file and format else {}
    except Unreadable:
        return {}
    return {keys: line for (keys, _), line in entries.items()}


@fact
def loading_functions(truth: Truth) -> frozenset[str]:
    """The names of the functions in loading files that take an argument, and so may take a key."""
    texts = map(truth.text, loading_files(truth))
    return frozenset(name for text in texts for name in _TAKES_ARGUMENT.findall(text))


def _users(truth: Truth, path: str) -> Iterator[str]:
    """The Python files that spell a file's name, less any `example`, or its folder and suffix."""
    *folders, name = _EXAMPLE_PART.sub("", path).split("/")
    suffix = name.rpartition(".")[2]
    clues = {name: re.escape(name)}
    if folders:
        clues[f"{folders[-1]} {suffix}"] = (
            rf"""{re.escape(folders[-1])}.*[}}s"']\.{re.escape(suffix)}\b"""
        )
    for words, spelling in clues.items():
        for user in sorted(truth.mentioning(words)):
            if user.endswith(".py") and re.search(spelling, truth.text(user)):
                yield user


def changed_keys(edit: Edit) -> Iterator[Withdrawn]:
    """The keys that an edit to a config file removed, moved or gave another value."""
    format = format_of(_EXAMPLE_PART.sub("", edit.path))
    if not format or not edit.before:
        return
    if not edit.tree.settings.config_files and not any(_users(edit.tree, edit.path)):
        return
    try:
        before = _entries(edit.before, format)
        after = _entries(edit.after, format) if edit.after else {}
    except Unreadable:
        return
    kept = {(), *(keys for keys, _ in after)}
    for keys, value in before.keys() - after.keys():
        # A lookup fails at the first key that is gone, so those below it need no search.
        if keys[:-1] not in kept:
            continue
        key = keys[-1]
        usage = rf"""(?i)["'.]{re.escape(key)}\b"""
        spellings = (key, key.lower(), key.upper()) if format == "ini" else (key,)
        yield from (Withdrawn(spelling, before[keys, value], usage) for spelling in spellings)


def _entries(file: File, format: Format) -> dict[tuple[tuple[str, ...], str], int]:
    """The line of each key, by the keys that lead to it and its value."""
    return {
        ((*(step for step in path if isinstance(step, str)), name), value.text): key.line
        for root in documents(file, format)
        for path, node in root.walk()
        for name, (key, value) in node.entries.items()
    }
