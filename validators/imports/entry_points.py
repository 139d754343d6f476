"""Entry points and build backends that name nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.api import (
    Evidence,
    File,
    Finding,
    Present,
    Span,
    Truth,
    Unchecked,
    join,
    nearest,
    validator,
)
from factlint.api.data import Node, document
from factlint.api.dependencies import entry_points, manifest
from factlint.api.python import lookup_module, purpose_of, removed_names

from .references import check_reference
from .rules import UNKNOWN_REFERENCE

# A backend is installed apart from the project's environment, so it is seldom there to be read.
_BACKENDS = {
    "setuptools": ("setuptools.build_meta", "setuptools.build_meta:__legacy__"),
    "hatchling": ("hatchling.build", "hatchling.ouroboros"),
    "poetry-core": ("poetry.core.masonry.api",),
    "poetry": ("poetry.masonry.api", "poetry.core.masonry.api"),
    "flit-core": ("flit_core.buildapi", "flit_core.build_thyself"),
    "flit": ("flit.buildapi", "flit_core.buildapi"),
    "pdm-backend": ("pdm.backend", "pdm.backend.intree"),
    "pdm-pep517": ("pdm.pep517.api",),
    "uv-build": ("uv_build",),
    "uv": ("uv",),
    "maturin": ("maturin",),
    "meson-python": ("mesonpy",),
    "scikit-build-core": ("scikit_build_core.build", "scikit_build_core.setuptools.build_meta"),
}
_NO_BACKEND = {"wheel", "cython", "numpy"}


@validator(
    UNKNOWN_REFERENCE,
    files=["pyproject.toml", "setup.cfg", "setup.py"],
    stranded_by=[removed_names],
)
def unknown_entry_points(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    for _, target in entry_points(file):
        text = re.sub(r"\[.*\]|\s", "", target.text)
        yield from check_reference(truth, target.span, text if ":" in text else f"{text}:")
    if file.name == "pyproject.toml" and purpose_of(truth, file.path) != "data":
        root = document(file)
        for attribute in root.strings("tool", "setuptools", "dynamic", "version", "attr"):
            if "." in attribute.text:
                yield from check_reference(truth, attribute.span_of(), attribute.text)
        for backend in root.strings("build-system", "build-backend"):
            folders = [node.text for node in root.strings("build-system", "backend-path")]
            yield from _in_tree(truth, backend, folders) if folders else _backend(truth, backend)


def _in_tree(truth: Truth, backend: Node, folders: list[str]) -> Iterator[Finding | Unchecked]:
    importers = [join(backend.file.folder, folder, "pyproject.toml") for folder in folders]
    text = backend.text if ":" in backend.text else f"{backend.text}:"
    verdicts = [list(check_reference(truth, backend.span_of(), text, path)) for path in importers]
    if all(verdicts):
        yield from verdicts[0]


def _backend(truth: Truth, backend: Node) -> Iterator[Finding | Unchecked]:
    text, span = backend.text, backend.span_of()
    required = {
        found.name for found in manifest(backend.file).dependencies if found.role == "build"
    }
    offered = [name for holder in sorted(required) for name in _BACKENDS.get(holder, ())]
    known = {name: holder for holder, names in reversed(_BACKENDS.items()) for name in names}
    if text in offered:
        return
    # Any other requirement may bring a backend in, or hold one.
    is_closed = bool(required) and required <= _BACKENDS.keys() | _NO_BACKEND
    family = [name for name in known if _top(name) == _top(text)]
    if text in known:
        if is_closed:
            message = f"{text} comes from {known[text]}, which build-system.requires lacks"
            yield _false_backend(span, text, message, offered)
    elif family or is_closed:
        real = offered or family
        yield _false_backend(span, text, f"there is no build backend {text}", real)
    elif isinstance(lookup_module(truth, _top(text), span.path), Present):
        yield from check_reference(truth, span, text if ":" in text else f"{text}:")


def _false_backend(span: Span, text: str, message: str, real: list[str]) -> Finding:
    close = dict.fromkeys([*real[:1], *nearest(text, real)])
    evidence = [Evidence.at(span, f"the build requirements offer {', '.join(real)}")]
    return UNKNOWN_REFERENCE.at(span, text, message, evidence, close)


def _top(name: str) -> str:
    return re.split(r"[.:]", name)[0]
