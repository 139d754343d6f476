"""The options of a click command, which must be the parameters of its function."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Rule, Truth, nearest, validator
from factlint.api.python import (
    Function,
    PythonSource,
    argument,
    callee_of,
    is_guarded,
    python_source,
    unpacks,
)

UNBOUND_OPTION = Rule(
    "unknown-click-parameter",
    "A click option or argument for which the command's function has no parameter",
    """\
click calls a command's function with a keyword for each option and argument.

```python
@click.command()
@click.option("--out-dir")  # the function has output, and no out_dir
def build(output): ...
```

Rename the parameter, or name it in the option: `click.option("--out-dir", "output")`.

It is silent where the function takes `**kwargs`, or has a decorator or a class that is not click's,
and in a file that changes what commands are given.
""",
)

_PLAIN = ("command", "group", "option", "argument", "pass_context", "pass_obj", "version_option")
_INTERVENES = re.compile(r"\.params\b|\.callback = |command_class")


@validator(UNBOUND_OPTION, files=["*.py"], mentions=["@click.command", "@click.group"])
def click_parameters(file: File, truth: Truth) -> Iterator[Finding]:
    if _INTERVENES.search(file.text):
        return
    source = python_source(file)
    for function in source.functions:
        if function.args.kwarg or not _is_plain_command(source, function):
            continue
        taken = {parameter.arg for parameter in (*function.args.args, *function.args.kwonlyargs)}
        given = {name: mark for mark in function.decorator_list if (name := _keyword(source, mark))}
        for name, mark in given.items():
            if name not in taken and not is_guarded(truth, source, function, TypeError):
                message = f"{function.name}() has no parameter {name}"
                evidence = [Evidence(file.path, function.lineno, "")]
                close = nearest(name, taken - given.keys(), threshold=0)
                yield UNBOUND_OPTION.at(source.span(mark), name, message, evidence, close)


def _is_plain_command(source: PythonSource, function: Function) -> bool:
    """The outermost decorator may be a group's own method: `@cli.command()`."""
    names = [source.imported_name(callee_of(mark)) or "" for mark in function.decorator_list]
    calls = (mark for mark in function.decorator_list if isinstance(mark, ast.Call))
    return (
        len(names) > 1
        and all(name.removeprefix("click.") in _PLAIN for name in names[1:])
        and (names[0] in ("click.command", "click.group") or _is_of_a_plain_group(source, function))
        and not any(unpacks(call) or argument(call, None, "cls") for call in calls)
    )


def _is_of_a_plain_group(source: PythonSource, function: Function) -> bool:
    match function.decorator_list[0]:
        case ast.Call(ast.Attribute(owner, "command")):
            match source.bindings(owner):
                case [ast.FunctionDef(decorator_list=[ast.Call(maker) as made, *_])]:
                    is_group = source.imported_name(maker) == "click.group"
                    return is_group and not unpacks(made) and not argument(made, None, "cls")
    return False


def _keyword(source: PythonSource, mark: ast.expr) -> str:
    """The name under which click passes the value; empty if it does not, or that cannot be told."""
    if not isinstance(mark, ast.Call) or argument(mark, None, "expose_value", "callback"):
        return ""
    spellings = [source.string(given) or "" for given in mark.args]
    if source.imported_name(mark.func) not in ("click.option", "click.argument") or not all(
        spellings
    ):
        return ""
    # A name that is written out wins, and then the first with the longest prefix.
    flags = [spelling.partition("/")[0].strip() for spelling in spellings]
    ranked = sorted(flags, key=lambda flag: (not flag.isidentifier(), not flag.startswith("--")))
    name = ranked[0].lstrip("-").replace("-", "_") if ranked else ""
    return name if name.isidentifier() and name.islower() else ""
