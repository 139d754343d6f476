"""Attributes and methods that their receiver does not have."""

import ast
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Rule,
    Truth,
    Unchecked,
    is_installed,
    nearest,
    validator,
)
from factlint.api.dependencies import doubt_about
from factlint.api.frameworks import pandas_receivers
from factlint.api.history import before_change
from factlint.api.python import (
    STDLIB,
    Definition,
    Module,
    PythonSource,
    Types,
    all_in_play,
    ancestry,
    classes_among,
    declared_members,
    diagnostics,
    estimated_class,
    hooked_modules,
    in_play,
    inherits,
    is_guarded,
    is_in_a_lazy_annotation,
    is_known_to_sources,
    is_spelled_by,
    is_tested_for,
    last_name,
    leads_in_play,
    likely_members,
    own_members,
    purpose_of,
    python_source,
    receiver_member,
    removed_names,
    resolve,
    second_opinion,
    self_class,
    source_at,
    start_screening,
    types_of,
    untyped_roots,
)

from .leads import doubted_nodes
from .precedent import tempered

UNKNOWN_ATTRIBUTE = Rule(
    "unknown-attribute",
    "An attribute or method that its receiver does not have",
    """\
Checks `x.name` against the repository and the installed versions. There are two proofs:

- The module or class of `x` is known and lacks the name. Its bases, its subclasses, the classes
  that a mixin joins, assignments from outside and `__getattr__` hooks are all considered.
- The class is not known, but nothing in the repository defines the name, nothing installed spells
  it, and `x` cannot be traced to a proxy, a mock or a package that is not installed.

```python
response = httpx.get(url)
response.status       # Response has no attribute status
response.status_code  # the repair
```

A use passes behind a version, platform or `hasattr` test, or a handler of `AttributeError`.
It only warns where the project already had the same read three times before the change.
A real name on the wrong receiver goes unseen where the receiver's class cannot be inferred.
""",
)
_NOT_RUN = "names and imports are not checked in test data, templates or vendored code"


@validator(UNKNOWN_ATTRIBUTE, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def unknown_attributes(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if purpose_of(truth, file.path) == "data":
        yield Unchecked(file.path, _NOT_RUN)
        return
    source = python_source(file)
    for use, answer in _absences(truth, source):
        if _is_expected(truth, source, use, answer):
            continue
        if _belies_annotation(truth, source, use) or _is_of_a_namesake(truth, source, use, answer):
            continue
        if answer.owner:
            message = f"{answer.owner} has no attribute {use.attr}"
        else:
            message = f"nothing in the repository or its environment defines {use.attr}"
        close = _enum_members(truth, source, use) or likely_members(
            truth, source, use, answer.alternatives
        )
        found = UNKNOWN_ATTRIBUTE.at(
            source.name_span(use), use.attr, message, answer.evidence, close
        )
        receiver = last_name(use.value)
        yield tempered(truth, found, answer, _like_reads, receiver, f"{receiver}.{use.attr}")


def _like_reads(truth: Truth, source: PythonSource, receiver: str, name: str) -> Iterator[object]:
    reads = [use for use in source.attributes.get(name, ()) if last_name(use.value) == receiver]
    for use, types in zip(reads, types_of(truth, source, [u.value for u in reads]), strict=True):
        if not is_guarded(truth, source, use, AttributeError):
            yield receiver_member(truth, source, use, types)


def _enum_members(truth: Truth, source: PythonSource, use: ast.Attribute) -> tuple[str, ...]:
    """The nearest members, if one is asked for. However far they are, there are no others."""
    names = [
        name
        for cls in classes_among(resolve(truth, source, use.value))
        if not source.call_of(use) and inherits(truth, cls, "enum.Enum")
        for name, nodes in own_members(cls).items()
        if name[0] != "_" and isinstance(nodes[0], ast.Name) and cls.source.assigned(nodes[0])
    ]
    return tuple(nearest(use.attr, names) or nearest(use.attr, names, threshold=0))


def _as_module(truth: Truth, source: PythonSource, receiver: ast.expr) -> Types:
    """An analyser may give a submodule the type that its package's `__getattr__` returns, or take
    a class's field for the module that it is named after."""
    meanings = resolve(truth, source, receiver) if source.imported_name(receiver) else ()
    return meanings if all(isinstance(meaning, Module) for meaning in meanings) else ()


def _is_expected(truth: Truth, source: PythonSource, use: ast.Attribute, absent: Absent) -> bool:
    """Whether the code allows for the absence, or provokes it."""
    if isinstance(source.parents[use], ast.Expr) and _is_quoted_as_an_error(source, use.attr):
        return True
    # No version or platform changes what a class has that is wholly the repository's.
    if absent.owner and (cls := self_class(source, use.value)):
        lineage = ancestry(truth, Definition(source, cls))
        if not lineage.unread and not any(is_installed(base.path) for base in lineage.classes):
            return is_tested_for(source, use)
    portable = not absent.owner or not is_spelled_by(truth, [STDLIB], use.attr)
    # An annotation may name what another version of Python has.
    if is_in_a_lazy_annotation(source, use) and _is_in_some_python(truth, source, use):
        return True
    return is_guarded(truth, source, use, AttributeError, portable)


def _is_in_some_python(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    modules = (
        m for m in resolve(truth, source, use.value) if isinstance(m, Module) and m.is_stdlib
    )
    stubs = filter(None, (source_at(truth, path) for module in modules for path in module.files))
    return any(stub.bound_in(stub.tree, use.attr) for stub in stubs)


def _is_quoted_as_an_error(source: PythonSource, name: str) -> bool:
    return any(f"attribute '{name}'" in text for text in source.strings)


def _is_of_a_namesake(
    truth: Truth, source: PythonSource, use: ast.Attribute, absent: Absent
) -> bool:
    """A folder such as `tests/trio` may only share the name of a package that is missing."""
    is_own = absent.evidence and not is_installed(absent.evidence[0].path)
    dotted = source.imported_name(use) if is_own else None
    doubt = doubt_about(truth, dotted, absent, source.path) if dotted else None
    return bool(doubt and doubt.reason)


def _belies_annotation(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Whether the function already read this on a parameter that it calls a `dict` or the like.

    No edit takes members from a built-in class, so it is the annotation that is wrong.
    """
    read = _read_on_builtin(source, use)
    earlier = before_change(truth, source_at, source.path) if read else ()
    return any(
        _read_on_builtin(then, other) == read
        for then in filter(None, earlier)
        for other in then.attributes.get(use.attr, ())
    )


def _read_on_builtin(source: PythonSource, use: ast.Attribute) -> tuple[str, str] | None:
    """The function and its parameter, if that is the receiver and is given a built-in class."""
    match source.bindings(use.value):
        case [ast.arg(_, ast.Subscript(cls) | (ast.Name() as cls)) as parameter] if (
            source.imported_name(cls) or ""
        ).startswith("builtins."):
            return getattr(source.scope(parameter), "name", ""), ast.unparse(parameter)
    return None


def _absences(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.Attribute, Absent]]:
    estimated = dict(_borrowed_names(truth, source))
    suspects = _suspects(truth, source)
    for use, types in (estimated | suspects).items():
        answer = receiver_member(truth, source, use, types)
        if isinstance(answer, Absent) and not answer.owner and use in estimated:
            # An estimate adds the real alternatives to a proof that stands without it.
            closer = receiver_member(truth, source, use, estimated[use])
            answer = closer if isinstance(closer, Absent) else answer
        if isinstance(answer, Absent) and (
            use in suspects or not second_opinion(truth, source, use)
        ):
            yield use, answer


def _borrowed_names(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.Attribute, Types]]:
    """Reads on values of untyped origin whose estimated class does not declare the name."""
    for value in untyped_roots(truth, source):
        while isinstance(use := source.parents[value], ast.Attribute):
            if not isinstance(use.ctx, ast.Load) or not (
                cls := estimated_class(truth, source, value)
            ):
                break
            if not declared_members(truth, cls, use.attr):
                yield use, (cls,)
            value = source.call_of(use) or use


def _suspects(truth: Truth, source: PythonSource) -> dict[ast.Attribute, Types]:
    """The reads that one of the screens doubts, each with the types of its receiver."""
    read = all_in_play(truth, source, ast.Attribute)
    names = dict.fromkeys(use.attr for use in read) if truth.environment else ()
    nowhere = {name for name in names if not is_known_to_sources(truth, source, name)}
    unknown = [use for use in read if use.attr in nowhere]
    suspects = dict(_module_members(truth, source))
    for use in doubted_nodes(truth, source, ast.Attribute, "submodule"):
        if isinstance(use.ctx, ast.Load) and (modules := _as_module(truth, source, use.value)):
            suspects[use] = modules
    leads: list[ast.Attribute] = []
    for lead in diagnostics(truth, source.file):
        if lead.suspicion == "attribute":
            name = source.file.text_of(lead.span).rpartition(".")[2].strip()
            uses = (
                u for u in source.attributes.get(name, ()) if u.end_lineno == lead.span.end_line
            )
            leads += [use for use in uses if source.name_span(use).overlaps(lead.span)][:1]
    leads = leads_in_play(truth, source, leads)
    for use, classes in pandas_receivers(truth, source, read).items():
        is_declared = any(declared_members(truth, cls, use.attr) for cls in classes)
        if isinstance(use.ctx, ast.Load) and not is_declared:
            suspects[use] = classes
    reads = [u for u in (*leads, *unknown) if isinstance(u.ctx, ast.Load) and u not in suspects]
    for use, types in zip(reads, types_of(truth, source, [u.value for u in reads]), strict=True):
        # Where the analyser saw nothing wrong, it knows of a possibility that it cannot name.
        suspects[use] = _as_module(truth, source, use.value) or (
            types if use in leads else (*types, None)
        )
    return suspects


def _module_members(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.Attribute, Types]]:
    """Reads on modules with a `__getattr__`, in which an analyser accepts any name."""
    imported = {alias.asname or alias.name.partition(".")[0] for alias in source.nodes(ast.alias)}
    for name in imported:
        modules: dict[str, Types] = {}
        for read in in_play(truth, source, source.reads.get(name, ())):
            node: ast.AST = read
            while isinstance(use := source.parents[node], ast.Attribute):
                if (dotted := source.imported_name(node)) is None:
                    break
                if dotted not in modules:
                    modules[dotted] = hooked_modules(truth, dotted, source.path)
                if (
                    modules[dotted]
                    and isinstance(use.ctx, ast.Load)
                    and len(source.bindings(read)) == 1
                ):
                    yield use, modules[dotted]
                node = use
