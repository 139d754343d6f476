"""Whether a bare name has any meaning where it is read."""

from __future__ import annotations

import ast
import builtins

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.locations.modules import module_at, top_module
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.locations.roots import is_package
from factlint.truth.python.members.lookup import lookup_member
from factlint.truth.python.resolution.definitions import Meanings
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.source import PythonSource, sources_mentioning
from factlint.truth.truth import Truth

# What `site`, `gettext.install` and interactive shells add to the builtins.
_INJECTED = {"_", "ngettext", "exit", "quit", "get_ipython", "display", "__IPYTHON__", "profile"}
_NOTEBOOK_MARKS = ("# Databricks notebook source", "# %%", "# In[")


def lookup_name(truth: Truth, source: PythonSource, name: ast.Name) -> Answer[Meanings]:
    if found := resolve(truth, source, name):
        return Present(found)
    if source.bindings(name) or name.id in _INJECTED or name.id.startswith("__"):
        return UNKNOWN
    if _is_run_in_another_namespace(truth, source, name.id):
        return UNKNOWN
    for module in filter(None, (module_at(truth, source.path), top_module(truth, "builtins"))):
        if not isinstance(answer := lookup_member(truth, (module,), name.id), Absent):
            is_hook = module.name != "builtins" and source.bound_in(source.tree, "__getattr__")
            if not is_hook and (answer is UNKNOWN or module.name == "builtins"):
                return UNKNOWN
    scopes = [source.tree, *(s for s in source.ancestors(name) if not isinstance(s, ast.ClassDef))]
    if any(
        source.scope(call) in scopes
        for call in source.calls("exec", "locals")
        if _may_bind(source, call)
    ):
        return UNKNOWN
    visible = [*(bound for scope in scopes for bound in source.names_in(scope)), *dir(builtins)]
    evidence = Evidence(source.path, None, f"neither defines nor imports {name.id}")
    return Absent(name.id, "", (evidence,), tuple(visible))


def _may_bind(source: PythonSource, call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and (
        call.func.id == "exec" or isinstance(source.parents[call], ast.Attribute | ast.Subscript)
    )


def _is_run_in_another_namespace(truth: Truth, source: PythonSource, name: str) -> bool:
    """A tool's settings file, a notebook, or a file that the project itself executes."""
    if any(mark in source.file.text for mark in _NOTEBOOK_MARKS):
        return True
    stem = source.file.name.removesuffix(".py")
    is_settings = stem == "conf" or stem.endswith(("_config", ".conf"))
    if is_settings and not is_package(truth, source.file.folder) and name.islower():
        return len(name) == 1 or name in ("tags", "get_config", "load_subconfig", "config")
    runners = ("exec", "run_path", "split_settings")
    paths = {path for runner in runners for path in truth.mentioning(f"{runner} {stem}")}
    # A manual may run its own listings, with what its earlier examples have defined.
    manuals = (truth.text(path) for path in paths if path.endswith((".rst", ".md")))
    if purpose_of(truth, source.path) == "example" and any(source.file.name in t for t in manuals):
        return True
    return any(
        other.path in paths and any(source.file.name in text for text in other.strings)
        for other in (sources_mentioning(truth, stem) if paths else ())
    )
