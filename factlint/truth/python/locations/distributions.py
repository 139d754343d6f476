"""The installed distributions, read from their metadata folders."""

from __future__ import annotations

import re
from dataclasses import dataclass

from factlint.truth.file import PYTHON_SUFFIXES
from factlint.truth.python.locations.modules import (
    Module,
    is_stdlib_stub,
    module_name,
    python_version,
)
from factlint.truth.tree import fact, is_installed, name_of
from factlint.truth.truth import Truth

# Most ways of making an environment put these in it.
SEEDED = frozenset({"pip", "setuptools", "wheel"})
# A full parse of each of a large environment's thousands of lines would take a second.
_REQUIRES = re.compile(r"(?m)^Requires-Dist: *([\w.-]+) *(?:\[(.*?)\])?(.*)")
_EXTRA = re.compile(r"""extra *== *["']([^"']+)""")
_EGG_REQUIRES = re.compile(r"(?m)^[\w.-]+")


@dataclass(frozen=True)
class Distribution:
    # Normalised: `pyyaml`, `python-dotenv`.
    name: str
    version: str
    # Its `.dist-info` or `.egg-info` folder.
    folder: str


@dataclass(frozen=True)
class Need:
    name: str
    extras: frozenset[str] = frozenset()
    # The requiring distribution's extras that switch it on; none if it is always needed.
    under: frozenset[str] = frozenset()


def normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def distribution_in(path: str) -> Distribution | None:
    """The distribution that an entry of site-packages describes, if it describes one."""
    stem, _, suffix = name_of(path).rpartition(".")
    if suffix not in ("dist-info", "egg-info"):
        return None
    name, version, *_ = [*stem.split("-"), ""]
    return Distribution(normalise(name), version, path)


@fact
def installed_distributions(truth: Truth) -> dict[str, Distribution]:
    """By normalised name."""
    found: dict[str, Distribution] = {}
    if not truth.environment:
        return found
    for site in truth.environment.site_packages:
        for entry in sorted(truth.children(site)):
            if distribution := distribution_in(f"{site}/{entry}"):
                found.setdefault(distribution.name, distribution)
    return found


@fact
def top_level_names(truth: Truth, distribution: Distribution) -> frozenset[str]:
    """The names that a distribution makes importable."""
    names: set[str] = set()
    for listing in ("RECORD", "top_level.txt"):
        text = truth.text(f"{distribution.folder}/{listing}")
        names.update(re.findall(r"(?m)^(\w+)(?:/|\.py,|(?:\.[\w-]+)?\.(?:so|pyd),|$)", text))
    return frozenset(names - {"__pycache__"})


def metadata_headers(truth: Truth, distribution: Distribution) -> str:
    return truth.text(f"{distribution.folder}/METADATA").partition("\n\n")[0]


@fact
def needs_of(truth: Truth, distribution: Distribution) -> tuple[Need, ...]:
    """On any platform and Python."""
    found = [
        Need(normalise(name), _names(extras.split(",")), _names(_EXTRA.findall(marker)))
        for name, extras, marker in _REQUIRES.findall(metadata_headers(truth, distribution))
    ]
    eggs = _EGG_REQUIRES.findall(truth.text(f"{distribution.folder}/requires.txt"))
    return (*found, *(Need(normalise(name)) for name in eggs))


@fact
def providers(truth: Truth, top_level: str) -> tuple[Distribution, ...]:
    """The installed distributions that hold a top-level module."""
    installed = installed_distributions(truth)
    same_name = installed.get(normalise(top_level))
    if same_name and top_level in top_level_names(truth, same_name):
        return (same_name,)
    return tuple(d for d in installed.values() if top_level in top_level_names(truth, d))


def holders_of(truth: Truth, module: Module) -> tuple[Distribution, ...]:
    """The installed distributions that hold a module inside a namespace package."""
    start = re.compile(rf"(?m)^{re.escape(module.name.replace('.', '/'))}[/.]")
    sharing = (
        found
        for found in installed_distributions(truth).values()
        if module.name.partition(".")[0] in top_level_names(truth, found)
    )
    return tuple(found for found in sharing if start.search(truth.text(f"{found.folder}/RECORD")))


def describe_origin(truth: Truth, path: str) -> str:
    """`httpx 0.29.0`, `Python 3.11` or `this repository`."""
    if not is_installed(path):
        return "this repository"
    library = truth.environment and truth.environment.stdlib
    in_library = library and path.startswith(library) and "-packages/" not in path
    if is_stdlib_stub(path) or in_library:
        return "Python {}.{}".format(*python_version(truth))
    top = module_name(truth, path if path.endswith(PYTHON_SUFFIXES) else f"{path}.py").split(".")[0]
    found = providers(truth, top)
    return f"{found[0].name} {found[0].version}" if len(found) == 1 else f"installed {top}"


def _names(names: list[str]) -> frozenset[str]:
    return frozenset(normalise(name.strip()) for name in names if name.strip())
