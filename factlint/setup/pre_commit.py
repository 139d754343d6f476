"""factlint's entry in .pre-commit-config.yaml."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factlint.errors import UsageError
from factlint.installation import Source
from factlint.setup.documents import Document, load, template

_FILE = ".pre-commit-config.yaml"


def install(root: Path, source: Source | None) -> Iterator[str]:
    document = Document(root, _FILE)
    repos = _repos(document)
    if any(map(_holds_ours, repos)):
        yield f"{_FILE} already runs factlint."
        return
    block = _entry(source)
    if repos:
        listed = document.entry("repos")[1]
        text = document.with_block(block, listed, listed.start_mark.column)
    else:
        if "repos" in document.data:
            document.text = document.without(*document.entry("repos"))
        text = document.with_block(f"repos:\n{block}")
    expected = {**document.data, "repos": repos + load(block)}
    document.save(text, expected, f"add this under `repos`:\n{block}")
    yield f"Added factlint to {_FILE}. Run `pre-commit install` if you have not yet."
    if not (source and source.git) or source.is_local:
        yield "The entry names a path on this machine. To share it, pass --source git+URL@REVISION."


def remove(root: Path) -> Iterator[str]:
    document = Document(root, _FILE)
    repos = _repos(document)
    index = next((index for index, repo in enumerate(repos) if _holds_ours(repo)), None)
    if index is None:
        yield f"{_FILE} does not run factlint."
        return
    key, listed = document.entry("repos")
    node = listed.value[index]
    if len(repos[index]["hooks"]) > 1:
        raise UsageError(f"factlint shares an entry of {_FILE} with other hooks; remove it by hand")
    if len(repos) > 1:
        text = document.without(node, node)
    else:
        document.text = document.without(key, listed)
        text = document.with_block("repos: []\n")
    expected = {**document.data, "repos": repos[:index] + repos[index + 1 :]}
    document.save(text, expected, "remove factlint by hand")
    yield f"Removed factlint from {_FILE}."


def _repos(document: Document) -> list[Any]:
    repos = document.data.get("repos") or []
    if not isinstance(repos, list):
        raise UsageError(f"{_FILE} was left alone: `repos` is not a list")
    return repos


def _holds_ours(repo: object) -> bool:
    hooks = repo.get("hooks", ()) if isinstance(repo, dict) else ()
    return any(isinstance(hook, dict) and hook.get("id") == "factlint" for hook in hooks)


def _entry(source: Source | None) -> str:
    if source and source.git:
        repository, revision = map(json.dumps, source.git)
        return template("pre-commit.yml", repository=repository, revision=revision)
    if source:
        command = "factlint pre-commit"
        language = f"python\n      additional_dependencies: [{json.dumps(source.requirement)}]"
    else:
        # -P keeps the project's own modules from shadowing factlint's.
        command = shlex.join(
            [Path(sys.executable).as_posix(), "-P", "-m", "factlint", "pre-commit"]
        )
        language = "system"
    return template("pre-commit-local.yml", command=json.dumps(command), language=language)
