"""The project's Django settings, as far as their text tells."""

from __future__ import annotations

import ast
import re

from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.django.assignments import setting_values
from factlint.truth.frameworks.django.sources import installed_app_files
from factlint.truth.python.imports.importability import lookup_module
from factlint.truth.python.locations.modules import module_at, top_module
from factlint.truth.python.members.lookup import evidence_for, member_names
from factlint.truth.python.resolution.symbols import declared_member, find_symbols
from factlint.truth.python.syntax.source import PythonSource, sources_at
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


@fact
def uses_django(truth: Truth) -> bool:
    return bool(truth.mentioning("django")) and top_module(truth, "django") is not None


@fact
def is_site(truth: Truth) -> bool:
    """Whether the repository holds its own settings, unlike an app for others to install."""
    managers = truth.paths("manage.py")
    return any(not re.search(r"test|example|demo|sandbox|template", path) for path in managers)


@fact
def lookup_setting(truth: Truth, name: str) -> Answer[None]:
    """Whether `django.conf.settings` has this name."""
    defaults = lookup_module(truth, "django.conf.global_settings")
    if not isinstance(defaults, Present) or not is_site(truth):
        return UNKNOWN
    if isinstance(declared_member(truth, defaults.value, name), Present):
        return Present(None)
    defined = re.compile(rf"""(?<!settings\.)\b{name}\b(?!\s*[.)])|\b{name}\s*=(?!=)""")
    if any(defined.search(file.text) for file in python_mentioning(truth, name)):
        return Present(None)
    sources = [setting.source for setting in setting_values(truth, "INSTALLED_APPS")]
    modules = [module_at(truth, source.path) for source in (*sources, *_importers(truth, sources))]
    if not modules or any(not isinstance(declared_member(truth, m, name), Absent) for m in modules):
        return UNKNOWN
    if _is_supplied_elsewhere(truth, name) or any(map(_loads_names, sources)):
        return UNKNOWN
    names = {n for m in (*modules, defaults.value) for n in member_names(truth, m) if n.isupper()}
    return Absent(name, "settings", (evidence_for(truth, modules[0]),), tuple(sorted(names)))


def _importers(truth: Truth, sources: list[PythonSource]) -> list[PythonSource]:
    """The settings modules beside these, which usually build on them."""
    folders = {source.file.folder for source in sources}
    paths = (f"{folder}/{name}" for folder in sorted(folders) for name in truth.children(folder))
    return list(
        sources_at(truth, (p for p in sorted(paths) if "settings" in p and p.endswith(".py")))
    )


def _loads_names(source: PythonSource) -> bool:
    """A library that is handed the module, or a class of settings, can add any name."""
    in_class = any(
        isinstance(source.scope(node), ast.ClassDef) for node in source.binders["INSTALLED_APPS"]
    )
    return in_class or bool(re.search(r"dynaconf|split_settings|\(__name__\)", source.file.text))


def _is_supplied_elsewhere(truth: Truth, name: str) -> bool:
    if name == "SETTINGS_MODULE" or find_symbols(truth, f"django.conf.LazySettings.{name}"):
        return True
    # django-appconf puts an app's prefix before each name of a class.
    suffixes = [name[found.end() :] for found in re.finditer("_", name)]
    files = [*python_mentioning(truth, "AppConf"), *installed_app_files(truth)]
    return any(
        name in file.text
        or ("AppConf)" in file.text and any(f" {suffix} =" in file.text for suffix in suffixes))
        for file in files
    )
