"""Calls whose arguments cannot bind to the real signature."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from factlint.api import File, Finding, Rule, Truth, is_installed, validator
from factlint.api.python import (
    Callee,
    Definition,
    Function,
    PythonSource,
    callees,
    classes_among,
    constructors,
    decorator_names,
    evidence_for,
    field_parameters,
    last_name,
    positional_parameters,
    purpose_of,
    python_source,
    removed_names,
    resolve,
    source_twin,
    start_screening,
    unpacks,
    variants,
    wrappers,
)

from .leads import doubted_calls, expects_refusal, is_expected_to_fail

WRONG_ARGUMENTS = Rule(
    "wrong-arguments",
    "A call that cannot bind to the real signature",
    """\
Checks that a call gives every required parameter, no more positional arguments than there is room
for, and no parameter twice. Types are not checked.

```python
def connect(host, port): ...
connect("db")        # connect() needs port
connect("db", 5432)  # the repair
```

A call passes where it unpacks `*args` or `**kwargs`, where a decorator or an override may have
another signature, behind a version test, and under a handler of `TypeError`.
""",
)


class _Signature(NamedTuple):
    definition: Definition
    parameters: ast.arguments
    # Python supplies the first.
    is_bound: bool


@validator(WRONG_ARGUMENTS, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def wrong_arguments(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for call in sorted(doubted_calls(truth, source), key=source.span):
        if not unpacks(call) and (finding := _unbindable(truth, source, call)):
            yield finding


def _unbindable(truth: Truth, source: PythonSource, call: ast.Call) -> Finding | None:
    """Only if every signature that the call may meet is known, and refuses it."""
    found = [s for c in callees(truth, source, call) for s in _signatures(truth, source, call, c)]
    faults = [signature and _fault(call, signature) for signature in found]
    if not faults or not all(faults) or is_expected_to_fail(truth, source, call):
        return None
    first, name = next(filter(None, found)), last_name(call)
    if first.definition.is_class and expects_refusal(source, call):
        return None
    return WRONG_ARGUMENTS.at(
        source.name_span(call.func),
        name,
        f"{name}() {faults[0]}",
        [evidence_for(truth, first.definition)],
        [f"{name}({_shown(first)})"],
    )


def _signatures(
    truth: Truth, source: PythonSource, call: ast.Call, callee: Callee
) -> Iterator[_Signature | None]:
    """None for one that cannot be read."""
    definition = callee.definition
    targets = (
        constructors(truth, definition) if definition.is_class else variants(truth, definition)
    )
    if not targets:
        yield None
    for target in targets or ():
        if target.is_class or (definition.is_class and target.qualname == "BaseModel.__init__"):
            # A function's name may also be given to a class.
            fields = field_parameters(truth, definition) if definition.is_class else None
            yield _Signature(definition, fields, False) if fields else None
            continue
        twin = source_twin(truth, target)
        if definition.is_class and not twin and source_twin(truth, target.owner or target):
            # The stub narrows a constructor that the real class only inherits.
            yield None
        for function in (target, *filter(None, [twin])):
            if not isinstance(function.node, Function) or wrappers(truth, function):
                yield None
            else:
                is_bound = definition.is_class or _is_bound(truth, source, call, function)
                is_sure = is_bound is not None
                yield _Signature(function, function.node.args, bool(is_bound)) if is_sure else None


def _is_bound(
    truth: Truth, source: PythonSource, call: ast.Call, function: Definition
) -> bool | None:
    """None if the receiver's name is given to a class and to something else: `Api = Api()`."""
    assert isinstance(function.node, Function)
    decorators = set(decorator_names(function.node))
    if not function.owner or "staticmethod" in decorators or function.name == "__new__":
        return False
    if "classmethod" in decorators:
        return True
    owners = resolve(truth, source, call.func.value) if isinstance(call.func, ast.Attribute) else ()
    if any(_may_be_replaced(truth, cls) for cls in classes_among(owners)):
        return None
    kinds = {isinstance(owner, Definition) and owner.is_class for owner in owners}
    return None if len(kinds) > 1 else True not in kinds


def _may_be_replaced(truth: Truth, cls: Definition) -> bool:
    """The repository's own decorator may put an instance in a class's place."""
    marks = getattr(cls.node, "decorator_list", ())
    found = (each for mark in marks for each in resolve(truth, cls.source, mark))
    return any(isinstance(each, Definition) and not is_installed(each.path) for each in found)


def _fault(call: ast.Call, signature: _Signature) -> str:
    """Why the call cannot bind; empty if it can, or if an unknown keyword is the better report."""
    _, parameters, is_bound = signature
    positional = [parameter.arg for parameter in positional_parameters(parameters)]
    required = positional[: len(positional) - len(parameters.defaults)]
    by_keyword = [parameter.arg for parameter in (*parameters.args, *parameters.kwonlyargs)]
    pairs = zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)
    required += [parameter.arg for parameter, default in pairs if default is None]
    keywords = [keyword.arg for keyword in call.keywords]
    filled = positional[: len(call.args) + is_bound]
    if not parameters.kwarg and any(keyword not in by_keyword for keyword in keywords):
        return ""
    if not parameters.vararg and len(call.args) + is_bound > len(positional):
        room = max(len(positional) - is_bound, 0)
        return f"takes at most {room} positional argument{'s' * (room != 1)}, not {len(call.args)}"
    # Stubs seldom mark `self` as positional, as it is in `"{self}".format(self=self)`.
    if twice := [name for name in filled[is_bound:] if name in keywords and name in by_keyword]:
        return f"is given {twice[0]} twice"
    missing = [name for name in required if name not in (*filled, *keywords)]
    return f"needs {', '.join(missing)}" if missing else ""


def _shown(signature: _Signature) -> str:
    """The parameters without annotations, and with `...` for each default."""
    _, parameters, is_bound = signature

    def bare(group: list[ast.arg]) -> list[ast.arg]:
        return [ast.arg(parameter.arg) for parameter in group]

    elided = ast.Constant(...)
    plain = ast.arguments(
        bare(parameters.posonlyargs),
        bare(parameters.args),
        parameters.vararg and ast.arg(parameters.vararg.arg),
        bare(parameters.kwonlyargs),
        [default and elided for default in parameters.kw_defaults],
        parameters.kwarg and ast.arg(parameters.kwarg.arg),
        [elided for _ in parameters.defaults],
    )
    first, _, rest = ast.unparse(plain).partition(", ")
    return rest.removeprefix("/, ") if is_bound and first[:1] != "*" else ast.unparse(plain)
