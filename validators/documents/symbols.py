"""Python's classes, functions and modules in the prose of instruction files."""

import ast
import builtins
import itertools
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Present,
    Truth,
    is_sample,
    nearest,
    python_paths,
    validator,
)
from factlint.api.history import (
    Removal,
    before_change,
    definition_removals,
    predates_change,
    removed_paths_ending,
    stood_around,
)
from factlint.api.instructions import INSTRUCTION_FILES, Piece
from factlint.api.python import (
    Definition,
    Module,
    PythonSource,
    ancestry,
    classes_in,
    lookup_below,
    lookup_dotted,
    lookup_member,
    lookup_module,
    module_at,
    own_members,
    removed_names,
    source_at,
    sources_mentioning,
)

from .denials import is_denied, is_supposed
from .named_paths import files_meant
from .staleness import STALE_INSTRUCTION, gravity, line_at, passages

_SYMBOL = re.compile(r"@?(?:await )?(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)(?P<call>\([^()]*\))?")
_IMPORT = re.compile(r"^from (\w[\w.]*) import (\w+)$")
_IN_FILE = re.compile(r"(?P<path>[\w./-]+\.py)::?(?P<name>[^\W\d][\w.:]*)(\(.*\)|\[.*\])?")
# `load_all`, `StoreError` and `MAX_ROWS` are code. `store` may be any word.
_LOOKS_LIKE_CODE = re.compile(r"[a-z]_[a-z]|[A-Z]_[A-Z]|^[A-Z][a-z]")
_FILE_NAME = re.compile(
    r".*\.(pyi?|md|toml|ya?ml|json|txt|cfg|ini|[jt]sx?|sh|log|db|lock|env|html)"
)
_PROSE = (".md", ".mdc", ".rst", ".txt", "rules")
_DATA = (".toml", ".yaml", ".yml", ".ini")
_MAX_FILES_READ = 12


@validator(STALE_INSTRUCTION, files=INSTRUCTION_FILES, stranded_by=[removed_names])
def stale_symbols(file: File, truth: Truth) -> Iterator[Finding]:
    unspelled: list[tuple[Piece, str]] = []
    pieces = ((passage, piece) for passage in passages(truth, file) for piece in passage.code)
    for passage, piece in pieces:
        if is_denied(passage, piece):
            continue
        text = re.sub(r"^([A-Z]\w*)\(\)\.", r"\1.", _IMPORT.sub(r"\1.\2", piece.text))
        if in_file := _IN_FILE.fullmatch(text):
            absent = _absent_in_file(truth, file, in_file["path"], in_file["name"])
        elif (symbol := _SYMBOL.fullmatch(text)) and not _FILE_NAME.fullmatch(text):
            names, is_call = symbol["name"].split("."), bool(symbol["call"])
            absent = _absent_member(truth, file, names, is_call) if names[1:] else None
            for name in dict.fromkeys([names[0], names[-1]]) if not absent else ():
                is_code = (is_call and name == names[-1]) or _LOOKS_LIKE_CODE.search(name)
                if is_code and _is_newly_unspelled(truth, file, piece, name):
                    unspelled.append((piece, name))
        else:
            continue
        if absent and (
            not is_supposed(passage, piece) or definition_removals(truth, frozenset([absent.name]))
        ):
            yield _lacking(truth, file, piece, absent)
    removals = definition_removals(truth, frozenset(name for _, name in unspelled))
    for piece, name in unspelled:
        if removal := removals.get(name):
            yield from _gone(truth, file, piece, name, removal)


def _is_newly_unspelled(truth: Truth, file: File, piece: Piece, name: str) -> bool:
    """An old fault is not searched for: a search that is cut short might find it on one side."""
    if _is_in_code(truth, name):
        return False
    is_old = predates_change(truth, file.path, line_at(file, piece.span))
    return not is_old or any(before_change(truth, _is_in_code, name))


def _lacking(truth: Truth, file: File, piece: Piece, absent: Absent) -> Finding:
    """A line that came with a member's removal may be there to tell of it."""
    removal = definition_removals(truth, frozenset([absent.name])).get(absent.name)
    severity = gravity(truth, file, piece.span, removal, is_specific=True) if removal else "error"
    message = f"{absent.owner} has no {absent.name}"
    close = absent.closest
    return STALE_INSTRUCTION.at(piece.span, piece.text, message, absent.evidence, close, severity)


def _gone(truth: Truth, file: File, piece: Piece, name: str, removal: Removal) -> Iterator[Finding]:
    is_stale, _ = stood_around(truth, removal, file.path, line_at(file, piece.span))
    # Tests redefine the names of libraries, so an old removal from one proves little.
    if is_sample(removal.path) and (removal.commit or not is_stale):
        return
    source = source_at(truth, removal.path)
    defined = _defined_names(source) if source else []
    close = nearest(name, (other for other in defined if other[0].isupper() == name[0].isupper()))
    severity = gravity(truth, file, piece.span, removal, is_specific=True)
    message = f"{name} is no longer defined"
    yield STALE_INSTRUCTION.at(piece.span, name, message, [removal.evidence(name)], close, severity)


def _defined_names(source: PythonSource) -> list[str]:
    return [*source.names_in(source.tree), *(function.name for function in source.functions)]


def _is_in_code(truth: Truth, name: str) -> bool:
    """Whether any code still has the name. Comments and prose may be as stale as the mention."""
    paths = sorted(path for path in truth.mentioning(name) if not path.endswith(_PROSE))
    if hasattr(builtins, name) or len(paths) > _MAX_FILES_READ:
        return True
    if any(not path.endswith(".py") for path in paths) or truth.paths(f"{name}.*", f"{name}/*"):
        return True
    for source in (source_at(truth, path) for path in paths):
        if source is None or name in source.binders or name in source.attributes:
            return True
        spelled = (keyword.arg for keyword in source.nodes(ast.keyword))
        imported = (alias.name for alias in source.nodes(ast.alias))
        if name in source.strings or name in spelled or name in imported:
            return True
    return False


def _absent_in_file(truth: Truth, file: File, path: str, names: str) -> Absent | None:
    """`tests/test_store.py::TestLoad::test_empty`. A lone name may be that of any method."""
    first, *rest = re.split(r"::?|\.", names.strip(".:"))
    files = files_meant(truth, file, path)
    source = source_at(truth, files[0].path) if len(files) == 1 else None
    if source is None or (not rest and first in source.binders):
        return None
    answer = lookup_below(truth, Present((module_at(truth, source.path),)), [first, *rest[:1]])
    return answer if isinstance(answer, Absent) else None


def _absent_member(truth: Truth, file: File, names: list[str], is_call: bool) -> Absent | None:
    first, member, *_ = names
    if first[0].isupper():
        return _absent_in_class(truth, first, member, is_call)
    if isinstance(found := lookup_module(truth, first, file.path), Present):
        return _absent_in_module(truth, file, found.value, names, is_call)
    return _absent_in_inner_module(truth, file, names) if is_call else None


def _absent_in_class(truth: Truth, name: str, member: str, is_call: bool) -> Absent | None:
    classes = _classes_named(truth, name)
    answer = lookup_member(truth, classes, member)
    if not isinstance(answer, Absent) or _subclass_has(truth, classes, member):
        return None
    return answer if is_call or not _is_parameter(classes, member) else None


def _absent_in_module(
    truth: Truth, file: File, module: Module, names: list[str], is_call: bool
) -> Absent | None:
    if module.is_stdlib:
        return None
    first = names[0]
    # A library is only asked about what is plainly code, since reading it is slow.
    is_code = is_call or bool(re.match("[A-Z][a-z]", names[-1]))
    if not module.is_first_party and (not is_code or module.is_namespace):
        return None
    answer = lookup_dotted(truth, ".".join(names), file.path)
    if not isinstance(answer, Absent) or not answer.owner:
        return None
    stem = f"{answer.owner.replace('.', '/')}/{answer.name}"
    was_module = removed_paths_ending(truth, f"{stem}.py") or removed_paths_ending(truth, stem)
    if was_module and answer.owner != first:
        return answer
    # `app.debug` may be a config key, a logger's name, or about a variable called `app`.
    if answer.owner == first and (_is_variable(truth, first) or not (is_code or was_module)):
        return None
    return None if not was_module and _is_text(truth, ".".join(names)) else answer


def _absent_in_inner_module(truth: Truth, file: File, names: list[str]) -> Absent | None:
    """`store.load()`, without its package. It may be on an instance, so no code may have it."""
    if _is_in_code(truth, names[-1]) or _is_variable(truth, names[0]):
        return None
    return _absent_in_file(truth, file, f"{names[0]}.py", ".".join(names[1:]))


def _classes_named(truth: Truth, name: str) -> tuple[Definition, ...]:
    """The project's classes of this name; none if it also takes the name from elsewhere."""
    classes = []
    definition = re.compile(rf"(?m)^[ \t]*class {name}\b")
    imported = re.compile(rf"(?m)^[ \t]*from (\w[\w.]*) import (?:\([^)]*|.*)\b{name}\b")
    for path in python_paths(truth, name):
        text = truth.text(path)
        for origin in imported.findall(text):
            found = lookup_module(truth, origin.partition(".")[0], path)
            if not isinstance(found, Present) or not found.value.is_first_party:
                return ()
        if definition.search(text) and not is_sample(path) and (source := source_at(truth, path)):
            classes += [cls for cls in classes_in(source) if cls.name == name]
    return tuple(classes) if any(cls.node in cls.source.tree.body for cls in classes) else ()


def _subclass_has(truth: Truth, classes: tuple[Definition, ...], member: str) -> bool:
    """Prose names a base class for what each of its subclasses must have."""
    for source in itertools.islice(sources_mentioning(truth, member), _MAX_FILES_READ):
        for cls in classes_in(source):
            if member in own_members(cls) and set(ancestry(truth, cls).classes) & set(classes):
                return True
    return False


def _is_parameter(classes: tuple[Definition, ...], name: str) -> bool:
    """Prose writes `Client.timeout` for an option that the class is made with."""
    makers = (init for cls in classes for init in own_members(cls).get("__init__", ()))
    nodes = (node for init in makers for node in ast.walk(init))
    return any(isinstance(node, ast.arg) and node.arg == name for node in nodes)


def _is_variable(truth: Truth, name: str) -> bool:
    assigned = re.compile(rf"(?m)^[ \t]*{name}(: .*)? = |\bas {name}\b|[(,] ?{name}: ")
    return any(assigned.search(truth.text(p)) for p in python_paths(truth, name))


def _is_text(truth: Truth, dotted: str) -> bool:
    """Whether a string or a data file holds the dotted name, so that it may name no code."""
    quoted = re.compile(rf"[\"'/]{re.escape(dotted)}\b")
    paths = (path for path in truth.mentioning(dotted) if not path.endswith(_PROSE))
    return any(p.endswith(_DATA) or quoted.search(truth.text(p)) for p in paths)
