"""What a file is for, which decides how sure it is to run in the project's environment."""

from __future__ import annotations

import re
from typing import Literal

from factlint.truth.python.locations.modules import module_stem
from factlint.truth.python.locations.roots import PROJECT_FILES, is_package
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, folders_above, join, name_of
from factlint.truth.truth import Truth
from factlint.truth.words import word_start

# `example` covers documentation too. `data` is never run as it stands.
Purpose = Literal["shipped", "test", "script", "example", "data"]

_TESTS = re.compile(r"(\w+[_-])?tests?([_-]\w+)?|testing|testsuite|unittests|e2e|specs?|t")
_TEST_FILE = re.compile(r"(test_.*|.*_tests?|tests?|conftest)\.py")
_DATA = re.compile(
    r"(\w+[_-])?(data|fixtures?|cases|samples?|inputs?|outputs?|expected|golden|snapshots?"
    r"|corpus|resources|files|assets|roots|projects|templates?|examples?)"
)
_ALWAYS_DATA = re.compile(
    r"test[_-]?data|__snapshots__|.*\{\{.*|_?vendor(ed)?|third_?party|node_modules"
)
_TEMPLATE_FILE = re.compile(r".+\.(template|tmpl|tpl|j2|jinja2?)\.py")
_EXAMPLES = re.compile(
    r"(\w+[_-])?(docs?|documentation|examples?|samples?|demos?|tutorials?|notebooks?|cookbooks?"
    r"|benchmarks?|bench|snippets|recipes|sandbox|playground)([_-]\w+)?"
)
_TOOLING = re.compile(r"\..*|tools?|bin|ci|dev|devtools|extras|contrib|misc|tasks|build\w*")
_APPLICATIONS = re.compile(r"(main|app|application|server|api|bot|wsgi|asgi|handler)\.py")
_TOOL_FILE = re.compile(r"(setup|noxfile|tasks|fabfile|dodo|hatch_build|pdm_build|versioneer)\.py")


@fact
def purpose_of(truth: Truth, path: str) -> Purpose:
    *folders, name = path.split("/")
    in_tests = next((i for i, folder in enumerate(folders) if _TESTS.fullmatch(folder)), None)
    if any(map(_ALWAYS_DATA.fullmatch, folders)) or _TEMPLATE_FILE.fullmatch(name):
        return "data"
    if _TEST_FILE.fullmatch(name):
        return "test"
    if in_tests is not None:
        held = [folder for folder in folders[in_tests + 1 :] if _DATA.fullmatch(folder)]
        return "data" if held and not _is_test_support(truth, path, held[0]) else "test"
    outside = [above for above in folders_above(path) if not _in_package(truth, above)]
    loose = [name_of(above) for above in outside]
    if any(map(_EXAMPLES.fullmatch, loose)) or {"docs", "examples"} & set(folders):
        return "example"
    if "scripts" in folders or any(map(_TOOLING.fullmatch, loose)):
        return "script"
    return "shipped" if _is_shipped(truth, path) else "script"


def is_application(name: str) -> bool:
    """Whether a file has a name that servers and platforms start by convention."""
    return bool(_APPLICATIONS.fullmatch(name))


def _in_package(truth: Truth, folder: str) -> bool:
    """Whether the folder is below a package, where any name may be a subpackage's."""
    return any(above and is_package(truth, above) for above in folders_above(folder))


def _is_shipped(truth: Truth, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    if _in_package(truth, path) or is_application(name):
        return True
    if {"src", "app"} & set(folder.split("/")):
        return name != "setup.py"
    is_project = any(truth.kind(join(folder, n)) for n in (*PROJECT_FILES, "requirements.txt"))
    if not is_project or _TOOL_FILE.fullmatch(name):
        return False
    children = (join(folder, child) for child in truth.children(folder) if not _TESTS.match(child))
    has_package = any(child.endswith("src") or is_package(truth, child) for child in children)
    return not has_package


def _is_test_support(truth: Truth, path: str, folder: str) -> bool:
    """A `fixtures` folder may hold real helpers: they use pytest, or something imports them."""
    stem = module_stem(path)
    imported = re.compile(
        rf"{word_start(folder)}(\.[\w.]*| import .*)\b{re.escape(stem)}\b(?!\.py)"
    )
    if stem == folder or re.search(r"(?m)^(import|from) pytest\b", truth.text(path)):
        return True
    return any(imported.search(user.text) for user in python_mentioning(truth, f"{folder} {stem}"))
