"""Whether code expects that a claim may be false, and so does not rely on it."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.resolution.definitions import Definition, definitions_among
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.conditions import conditions, enclosures
from factlint.truth.python.syntax.handlers import BROAD_ERRORS, error_names, is_handled
from factlint.truth.python.syntax.source import (
    Function,
    PythonSource,
    argument,
    last_name,
    sources_mentioning,
)
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_SIGNATURE_PROBES = {"signature", "getfullargspec", "fields"}
_PROBES = {
    "hasattr",
    "getattr",
    "find_spec",
    "import_module",
    "importorskip",
    "dir",
} | _SIGNATURE_PROBES
# What these make of a version is a version.
_PARSERS = {"int", "float", "tuple", "Version", "LooseVersion", "parse", "parse_version"}
_PYTHON_FACTS = re.compile(
    r"sys\.(implementation|hexversion|modules)\b|platform\.python_|sysconfig\b"
    r"|importlib[._]metadata\.|pkg_resources\.get_distribution"
)
_PLATFORM_FACTS = re.compile(r"(sys\.platform|os\.(name|uname)|platform)\b")
_VERSION_NAME = re.compile(r"(?i)(^|_)(version|version_info|version_tuple|ver)(_|$)")
_MAX_HOPS = 4
_VERSIONED_MODULE = re.compile(r"py(thon)?_?[23]|[23]\d+$")


def is_guarded(
    truth: Truth,
    source: PythonSource,
    node: ast.AST,
    error: type[Exception],
    portable: bool = False,
) -> bool:
    """Whether the node is handled, or runs only after a version, platform or feature test.

    A `portable` claim is the same on every platform. A platform test then counts only if it is a
    branch around the node, and not a skipped test or an early exit, which have other reasons.
    """
    if is_handled(source, node, error) or _is_fallback(source, node):
        return True
    if _is_for_another_python(truth, source):
        return True
    around = set(source.ancestors(node))
    for test in conditions(source, node):
        holder = source.parents[test]
        is_branch = holder in around and not isinstance(holder, Function | ast.ClassDef)
        if _Probes(truth, node, error, is_branch or not portable).is_probe(source, test, 0):
            return True
    return False


@fact
def _is_for_another_python(truth: Truth, source: PythonSource) -> bool:
    """A module named for a version, such as `csv_py2`, that is imported only after a test."""
    stem = source.file.name.removesuffix(".py")
    if not _VERSIONED_MODULE.search(stem):
        return False
    tests = [
        any(
            _Probes(truth, node, ImportError, False).is_probe(user, t, 0)
            for t in conditions(user, node)
        )
        for user in sources_mentioning(truth, stem)
        for node in user.nodes(ast.alias)
        if stem in user.import_target(node).split(".")
    ]
    return bool(tests) and all(tests)


def is_tested_for(source: PythonSource, use: ast.Attribute) -> bool:
    """Whether a member that is the same in every installation is handled, or asked about first."""
    probes = (node for test in conditions(source, use) for node in ast.walk(test))
    asked = (
        p for p in probes if isinstance(p, ast.Call) and last_name(p) in ("hasattr", "getattr")
    )
    return is_handled(source, use, AttributeError) or any(
        source.string(argument(probe, 1)) in (use.attr, None)
        or ast.dump(probe.args[0]) == ast.dump(use.value)
        for probe in asked
        if probe.args
    )


def _is_fallback(source: PythonSource, node: ast.AST) -> bool:
    """Code in the handler or the `else` of a probing `try` is for some other installation."""
    for child, parent in enclosures(source, node):
        if not isinstance(parent, ast.Try):
            continue
        is_branch = child not in (*parent.body, *parent.finalbody)
        if (is_branch and _is_probing(source, parent)) or _follows_its_import(source, parent, node):
            return True
    return False


def _follows_its_import(source: PythonSource, statement: ast.Try, node: ast.AST) -> bool:
    """`import a.b` fails first, so `a.b` after it is never reached where it is missing."""
    imports = (step for step in statement.body if isinstance(step, ast.Import))
    tried = {alias.name for step in imports for alias in step.names}
    return source.imported_name(node) in tried and is_handled(source, node, ImportError)


def _is_probing(source: PythonSource, statement: ast.Try) -> bool:
    caught = {name for handler in statement.handlers for name in error_names(source, handler.type)}
    if caught & {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}:
        return True
    # The same call is tried again with another signature.
    if "TypeError" in caught and len(statement.body) == 1:
        tried = _called_name(statement.body[0])
        retries = (step for handler in statement.handlers for step in ast.walk(handler))
        if tried and tried in map(_called_name, retries):
            return True
    imports = any(isinstance(step, ast.Import | ast.ImportFrom) for step in statement.body)
    return bool(caught & BROAD_ERRORS) and imports and len(statement.body) <= 3


def _called_name(statement: ast.AST) -> str:
    value = getattr(statement, "value", None)
    return last_name(value) if isinstance(value, ast.Call) else ""


@dataclass(frozen=True)
class _Probes:
    """Recognises the tests that ask what this installation has, on behalf of one use."""

    truth: Truth
    use: ast.AST
    error: type[Exception]
    platforms: bool

    def is_probe(self, source: PythonSource, test: ast.AST, hops: int) -> bool:
        """Directly, or through flags and helper functions."""
        for node in ast.walk(test):
            if isinstance(node, ast.Call) and last_name(node) in _PROBES:
                if self._bears_on_use(source, node, hops):
                    return True
            elif isinstance(node, ast.Name | ast.Attribute):
                name = last_name(node)
                if _VERSION_NAME.search(name) and _is_about_software(source, node):
                    return True
                written = source.imported_name(node) or ""
                if _PYTHON_FACTS.match(written) or (
                    self.platforms and _PLATFORM_FACTS.match(written)
                ):
                    return True
                if hops < _MAX_HOPS and name != "TYPE_CHECKING":
                    flags = definitions_among(resolve(self.truth, source, node))
                    if any(self._is_flag(flag, hops + 1) for flag in flags):
                        return True
        return False

    def _bears_on_use(self, source: PythonSource, probe: ast.Call, hops: int) -> bool:
        name = last_name(probe)
        if name in _SIGNATURE_PROBES:
            return self.error is TypeError
        if name in ("hasattr", "getattr", "dir"):
            return bool(hops) or _probes_for(source, probe, self.use)
        # That a package is there says nothing of its members, unless it stands for a version.
        module = source.string(argument(probe, 0)) or ""
        is_versioned = "." in module or argument(probe, 1, "minversion") is not None
        return is_versioned or self.error not in (AttributeError, TypeError)

    def _is_flag(self, flag: Definition, hops: int) -> bool:
        source, node = flag.source, flag.node
        # `py = sys.version_info` only gives it another name.
        if is_stdlib_stub(flag.path) and flag.name in ("version_info", "hexversion"):
            return True
        if isinstance(node, Function):
            is_small = len(node.body) <= 4 and not node.args.args[1:]
            return is_small and any(self.is_probe(source, s, _MAX_HOPS) for s in node.body)
        if isinstance(node, ast.alias):
            # It comes from a package that is not installed, so all there is to go by is its name.
            return flag.name.isupper() or _in_probing_try(source, node)
        if (value := flag.value) is None:
            return False
        if isinstance(value, ast.Constant):
            tests = conditions(source, node)
            return _in_probing_try(source, node) or any(
                self.is_probe(source, test, _MAX_HOPS) for test in tests
            )
        is_local = isinstance(source.scope(node), Function)
        if is_local and isinstance(value, ast.Call) and last_name(value) not in _PROBES | _PARSERS:
            return self.is_probe(source, value.func, _MAX_HOPS)
        return self.is_probe(source, value, hops)


def _probes_for(source: PythonSource, probe: ast.Call, use: ast.AST) -> bool:
    """`hasattr(a, "x")` says something about `a` and about `x`, and nothing about `b.y`."""
    if last_name(probe) not in ("hasattr", "getattr") or len(probe.args) < 2:
        return True
    if last_name(probe) == "getattr" and len(probe.args) == 2:
        return False
    if not isinstance(use, ast.Attribute) or source.string(probe.args[1]) in (use.attr, None):
        return True
    subject = probe.args[0]
    return bool(source.imported_name(subject)) or ast.dump(use.value) == ast.dump(subject)


def _is_about_software(source: PythonSource, node: ast.Name | ast.Attribute) -> bool:
    """A library's version is imported or a constant; `document.version` is only data."""
    name = last_name(node)
    return name.isupper() or name.startswith("__") or source.imported_name(node) is not None


def _in_probing_try(source: PythonSource, node: ast.AST) -> bool:
    statement = source.enclosing(node, ast.Try)
    return statement is not None and _is_probing(source, statement)
