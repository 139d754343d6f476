"""The Django settings that a file reads, which no import leads to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from factlint.facts.signatures import symbol_fact
from factlint.model import Fact
from factlint.plugins import fact_source
from factlint.truth.file import File
from factlint.truth.frameworks.django.assignments import setting_values
from factlint.truth.python.syntax.source import python_source
from factlint.truth.roles import is_sample
from factlint.truth.truth import Truth

_READ = 0.2


@fact_source(files=["*.py"], mentions=["django.conf"])
def django_settings(file: File, truth: Truth) -> Iterator[Fact]:
    source = python_source(file)
    for name, uses in source.attributes.items():
        dotted = f"django.conf.settings.{name}"
        lines = [
            use.lineno for use in uses if name.isupper() and source.imported_name(use) == dotted
        ]
        if not lines:
            continue
        for setting in setting_values(truth, name):
            if "settings" in setting.path and not is_sample(setting.path):
                yield replace(
                    symbol_fact(truth, setting, _READ, lines), kind="config-key", name=name
                )
