"""Which modules a distribution holds, when it is not there to be read."""

from __future__ import annotations

import fnmatch
import functools
import importlib.resources
import re
import sys

import tomli

# Words that a distribution's name carries, and its module's often does not.
_DECORATION = re.compile(r"^(?:python|py|lib)(?=\w{3})|(?<=\w{3})(?:python|py|\d+)$")
# Commands and plugins, which add nothing that a project's own code would import.
_TOOLS = re.compile(
    r"(types|pytest|flake8|pylint|mypy|sphinx\w*|mkdocs\w*|tox|hatch|pre|myst|check)(-.*)?"
    r"|.*-(stubs|theme|lint|cli)|ruff|black|isort|coverage|coveralls|codecov|build|twine|wheel|uv|ty"
    r"|pyright|bandit|codespell|furo|nox|towncrier|bump\w*|pip|pip-\w+|pydocstyle|pycodestyle"
)


def provides(distribution: str, dotted: str) -> bool:
    """Whether a distribution, going by its name, is likely to hold the start of a module path."""
    if names := _known().get(distribution):
        return any(_overlaps(name, dotted) for name in (*names, distribution.replace("-", "_")))
    words = distribution.split("-")
    runs = {"".join(words[a:b]) for b in range(len(words) + 1) for a in range(b)}
    top = dotted.partition(".")[0].replace("_", "").lower()
    if top == "".join(words):
        return True
    if words[0] == "pytest" and top == "".join(words[1:]):
        # A plugin is named after its own module, or else after the library that it serves.
        return not known_distribution(top) and top not in sys.stdlib_module_names
    return not is_tool(distribution) and _bare(top) in {_bare(run) for run in runs}


@functools.lru_cache(maxsize=1024)
def known_distribution(dotted: str) -> str | None:
    """The widely used distribution that holds the start of a module path."""
    holders = [name for name, held in _known().items() if any(_overlaps(h, dotted) for h in held)]
    return min(holders, key=len, default=None)


def known_distributions() -> list[str]:
    return list(_known())


def is_known(distribution: str) -> bool:
    return distribution in _known() or is_tool(distribution)


def is_tool(distribution: str) -> bool:
    return bool(_TOOLS.fullmatch(distribution))


def _overlaps(name: str, dotted: str) -> bool:
    pairs = zip(name.split("."), dotted.split("."), strict=False)
    return all(a == b or ("*" in a and fnmatch.fnmatchcase(b, a)) for a, b in pairs)


def _bare(word: str) -> str:
    return _DECORATION.sub("", word)


@functools.cache
def _known() -> dict[str, list[str]]:
    data = importlib.resources.files(__package__).joinpath("import_names.toml")
    table = tomli.loads(data.read_text(encoding="utf-8"))
    plain = {name: [name.replace("-", "_")] for name in table["plain"].split()}
    return plain | {name: modules.split() for name, modules in table["renamed"].items()}
