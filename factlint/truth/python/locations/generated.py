"""Modules that a build step, or each developer, makes."""

from __future__ import annotations

import contextlib
import os
import re

from factlint.truth.paths import is_ignored
from factlint.truth.python.locations.modules import Module
from factlint.truth.roles import TEMPLATE_MARKS
from factlint.truth.tree import fact, is_installed, join, observed
from factlint.truth.truth import Truth

_NATIVE_SOURCES = ("c", "cc", "cpp", "cxx", "cu", "rs", "f90", "pyf", "i", "zig")
# How a generator names its module, and the suffix of the file that it reads.
_GENERATORS = (
    (re.compile(r"(\w+?)_(?:pb2|pb2_grpc|grpc|pb)"), "proto"),
    (re.compile(r"(?:ui_|Ui_)?(\w+?)(?:_ui)?"), "ui"),
    (re.compile(r"(?:rc_|qrc_)?(\w+?)(?:_rc)?"), "qrc"),
    (re.compile(r"(\w+?)(?:Lexer|Parser|Listener|Visitor)"), "g4"),
)
_PYTHON_BUILDS = ("setup.py", "pyproject.toml", "setup.cfg", "build.py")
_NATIVE_BUILDS = ("meson.build", "CMakeLists.txt", "Cargo.toml")
_MAKERS = re.compile(
    r"(?i)(?:extension\w*|add_module|add_library|make_\w+|custom_target|set_source|cython\w*)\s*\("
    r"|output\s*:|module.name|\[lib\]|ext.modules|target\s*="
)
_MAKER_REACH = 200
_MAX_FILE_NAME = 255


@fact
def is_generated(truth: Truth, package: Module, name: str) -> bool:
    """Whether git ignores the module's file, or the tree holds what it is made from."""
    own = [folder for folder in package.folders if not is_installed(folder)]
    if not own or not name.isidentifier():
        return False
    return (
        any(_is_made_in(truth, folder, name) for folder in own)
        or has_generator_input(truth, name)
        or _is_a_build_output(truth, package, name)
    )


def has_generator_input(truth: Truth, name: str) -> bool:
    if len(name) > _MAX_FILE_NAME:
        return False
    matches = ((pattern.fullmatch(name), suffix) for pattern, suffix in _GENERATORS)
    inputs = [f"{match[1].replace('_', '[-_]')}.{suffix}" for match, suffix in matches if match]
    return bool(truth.paths(*inputs))


def _is_made_in(truth: Truth, folder: str, name: str) -> bool:
    if any(is_ignored(truth, join(folder, name + end)) for end in (".py", "/__init__.py")):
        return True
    inputs = {f"{name}.{suffix}" for suffix in _NATIVE_SOURCES}
    for mark in TEMPLATE_MARKS:
        inputs |= {f"{name}.py.{mark}", f"{name}.{mark}.py", f"{name}.py-{mark}"}
    return bool(inputs & truth.children(folder)) or _is_built_on_disk(truth, folder, name)


@observed
def _is_built_on_disk(truth: Truth, folder: str, name: str) -> bool:
    """An extension that was built in place. Git ignores it, so the tree does not list it."""
    with contextlib.suppress(OSError):
        files = os.listdir(truth.root / folder)
        return any(f.startswith(f"{name}.") and f.endswith((".so", ".pyd")) for f in files)
    return False


def _is_a_build_output(truth: Truth, package: Module, name: str) -> bool:
    """A version file or an extension; an entry point only refers to a module."""
    dotted = f"{package.name}.{name}".lstrip(".")
    version_file = re.compile(rf"(?im)^.*(version|write).*\b{dotted.replace('.', '/')}\.py\b")
    spelled = re.compile(rf"(?<![\w.])({re.escape(dotted)}|{name})(?![\w.:/])|\b{name}\.py\b")
    for path in sorted(truth.mentioning(name)):
        text = truth.text(path) if path.endswith((*_PYTHON_BUILDS, *_NATIVE_BUILDS)) else ""
        if version_file.search(text):
            return True
        for maker in _MAKERS.finditer(text):
            if spelled.search(text, maker.end(), maker.end() + _MAKER_REACH):
                return True
    return False
