"""Looks up a name that a string holds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.api import Absent, Answer, Finding, Present, Span, Truth, Unchecked, nearest
from factlint.api.dependencies import doubt_about, possible_suppliers, real_distribution
from factlint.api.python import (
    Meanings,
    Module,
    lookup_below,
    lookup_dotted,
    lookup_module,
    purpose_of,
    top_module_names,
)

from .absence import not_installed
from .rules import UNKNOWN_REFERENCE
from .suggestions import same_name_elsewhere, suggest_names

# `package.module.name`, or `package.module:name` where the module's end is marked.
REFERENCE = re.compile(r"[^\W\d]\w*(\.\w+)*(:[^\W\d]\w*(\.\w+)*)?")


def lookup_reference(truth: Truth, text: str, importer: str) -> Answer[Meanings]:
    module, colon, rest = text.partition(":")
    if not colon:
        return lookup_dotted(truth, text, importer)
    found = lookup_module(truth, module, importer)
    if not isinstance(found, Present):
        return found
    return lookup_below(truth, Present((found.value,)), filter(None, rest.split(".")))


def check_reference(
    truth: Truth, span: Span, text: str, importer: str = ""
) -> Iterator[Finding | Unchecked]:
    """A text that ends with a colon must be a module."""
    if REFERENCE.fullmatch(text.removesuffix(":")):
        answer = lookup_reference(truth, text, importer or span.path)
        if isinstance(answer, Absent):
            yield from false_reference(truth, span, text, answer, importer)


def false_reference(
    truth: Truth, span: Span, text: str, absent: Absent, importer: str = ""
) -> Iterator[Finding | Unchecked]:
    importer = importer or span.path
    dotted = text.replace(":", ".").rstrip(".")
    if purpose_of(truth, span.path) == "data":
        return
    if doubt := doubt_about(truth, dotted, absent, importer):
        yield from doubt.unchecked(span.path)
        return
    close, hint = _suggestions(truth, text.removesuffix(":"), absent, importer)
    if absent.owner:
        message = f"{absent.owner} has no {absent.name}{hint}"
    elif _may_be_elsewhere(truth, dotted, importer, bool(close)):
        yield Unchecked(span.path, f"{absent.name} is not installed")
        return
    else:
        message = f"no module {absent.name} is installed or in this repository"
    evidence = absent.evidence or not_installed(truth, absent.name)
    yield UNKNOWN_REFERENCE.at(span, text.removesuffix(":"), message, evidence, close)


def _may_be_elsewhere(truth: Truth, dotted: str, importer: str, has_twin: bool) -> bool:
    """A package is often named by a string just because it may not be installed."""
    purpose = purpose_of(truth, importer)
    if real_distribution(truth, dotted):
        return purpose != "test" or bool(possible_suppliers(truth, importer, True))
    return not has_twin and (
        purpose == "example" or bool(possible_suppliers(truth, importer, False))
    )


def _suggestions(truth: Truth, text: str, absent: Absent, importer: str) -> tuple[list[str], str]:
    """Whole references, those that resolve first."""
    parts = list(re.finditer(r"\w+", text))
    missing = next(
        part
        for part in parts
        if part is parts[-1]
        or (
            part[0] == absent.name
            and not isinstance(lookup_reference(truth, text[: part.end()], importer), Present)
        )
    )
    before, after = text[: missing.start()], text[missing.end() :]
    names = absent.alternatives if absent.owner else top_module_names(truth, importer)
    candidates = [before + name + after for name in nearest(absent.name, names, limit=8)]
    hint = ""
    owner = lookup_dotted(truth, before[:-1].replace(":", "."), importer) if before else None
    if isinstance(owner, Present) and isinstance(module := owner.value[0], Module):
        ranked, hint = suggest_names(truth, module, absent, importer)
        candidates[:0] = [_spelled(name, before) + after for name in ranked]
    if after:
        candidates += [home + after for home in same_name_elsewhere(truth, absent.name)]
    real = [c for c in candidates if isinstance(lookup_reference(truth, c, importer), Present)]
    return list(dict.fromkeys(real or (candidates if absent.owner else ())))[:3], hint


def _spelled(name: str, before: str) -> str:
    """A name of the same module goes after `before`; one from elsewhere comes with its module."""
    home, _, last = name.rpartition(".")
    return f"{home}{before[-1]}{last}" if home else before + name
