"""Finds the files that declare models, in the repository and in installed Django apps."""

from __future__ import annotations

import re
from collections import defaultdict

from factlint.truth.file import File
from factlint.truth.python.locations.distributions import (
    Distribution,
    installed_distributions,
    metadata_headers,
)
from factlint.truth.python.locations.modules import module_name, top_module
from factlint.truth.texts import python_mentioning, python_paths, readable
from factlint.truth.tree import fact, folder_of
from factlint.truth.truth import Truth

_NEEDS_DJANGO = re.compile(r"(?im)^(Requires-Dist: (django|wagtail)[^;\n]*$|.*Framework :: Django)")
_NOT_APP_CODE = re.compile(r"(^|/)(tests?|migrations|locale|management)/")
_CLASS = re.compile(r"(?m)^[ \t]*class (\w+)\(")


@fact
def installed_app_files(truth: Truth) -> tuple[File, ...]:
    """The code of the packages that build on Django, and the models of Django's own apps."""
    paths = []
    for distribution in installed_distributions(truth).values():
        if distribution.name == "django":
            paths += _listed(truth, distribution, r"django/contrib/\w+/models\.py")
        elif "django" in distribution.name or _needs_django(truth, distribution):
            paths += _listed(truth, distribution, r"\w[\w/]*\.py")
    return tuple(readable(truth, paths))


@fact
def installed_model_files(truth: Truth) -> tuple[File, ...]:
    files = installed_app_files(truth)
    return tuple(file for file in files if "/models" in file.path or "models.Model" in file.text)


def model_files_mentioning(truth: Truth, word: str, with_migrations: bool = False) -> list[File]:
    """The files, own or installed, that spell a word and may declare models."""
    own = [
        file
        for file in python_mentioning(truth, word)
        if (with_migrations or not is_migration(file.path))
        and ("models" in file.path or "models" in file.text or "django" in file.text)
    ]
    return [*own, *_installed_mentioning(truth, word)]


def files_with_class(truth: Truth, lowered: str) -> list[File]:
    """The model files with a class of this name in lower case, which is how Django spells it."""
    indexes = _own_classes(truth), _installed_classes(truth)
    return list(readable(truth, (path for index in indexes for path in index.get(lowered, ()))))


def is_migration(path: str) -> bool:
    return "migrations/" in path


@fact
def _installed_mentioning(truth: Truth, word: str) -> tuple[File, ...]:
    return tuple(file for file in installed_model_files(truth) if word in file.text)


@fact
def _own_classes(truth: Truth) -> dict[str, list[str]]:
    paths = {path for path in truth.paths("*.py") if "models" in path}
    marks = ("class models Model", "class models Meta", "class ForeignKey")
    paths |= set(python_paths(truth, *marks))
    return _by_class(tuple(readable(truth, sorted(p for p in paths if not is_migration(p)))))


@fact
def _installed_classes(truth: Truth) -> dict[str, list[str]]:
    return _by_class(installed_model_files(truth))


def _by_class(files: tuple[File, ...]) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for file in files:
        for name in file.derive(_class_names):
            paths[name].append(file.path)
    return dict(paths)


def _class_names(file: File) -> set[str]:
    return {name.lower() for name in _CLASS.findall(file.text)}


def _needs_django(truth: Truth, distribution: Distribution) -> bool:
    return bool(_NEEDS_DJANGO.search(metadata_headers(truth, distribution)))


def _listed(truth: Truth, distribution: Distribution, pattern: str) -> list[str]:
    site = folder_of(distribution.folder)
    paths = re.findall(rf"(?m)^({pattern}),", truth.text(f"{distribution.folder}/RECORD"))
    return [f"{site}/{path}" for path in paths if not _NOT_APP_CODE.search(path)]


def django_files(truth: Truth, *paths: str) -> list[File]:
    """Files of the installed Django, by their path within the package."""
    module = top_module(truth, "django")
    folders = module.folders if module else ()
    return list(readable(truth, (f"{folder}/{path}" for folder in folders for path in paths)))


@fact
def installed_app_packages(truth: Truth) -> frozenset[str]:
    """The top-level names of Django and of the installed packages with models."""
    paths = (file.path for file in installed_model_files(truth))
    return frozenset(module_name(truth, path).partition(".")[0] for path in paths)
