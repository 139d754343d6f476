"""Who in the repository sets a variable, and who reads it."""

from __future__ import annotations

import ast
import re

from factlint.api import File, Truth, Unreadable, fact, is_test
from factlint.api.python import source_at, sources_at

from ..places import code_mentioning, is_prose
from .classes import all_fields
from .listings import listings
from .reads import variable_reads

# What operating systems, shells, CI services and hosting platforms set.
_PROVIDED = re.compile(
    r"HOME|PATH|USER|USERNAME|LOGNAME|SHELL|PWD|LANG|LANGUAGE|TERM|TZ|TMPDIR|TE?MP|HOSTNAME|EDITOR"
    r"|DISPLAY|COLUMNS|LINES|PORT|DYNO|CI|(LOCAL)?APPDATA|USERPROFILE|SYSTEMROOT|WINDIR|COMSPEC"
    r"|PROGRAM\w+|VIRTUAL_ENV|(HTTPS?|NO|ALL)_PROXY|(NO|FORCE)_COLOR|(LOCAL_)?RANK|WORLD_SIZE"
    r"|PYTHON\w+|READTHEDOCS\w*|CIRCLE\w+|BUILDKITE\w*|AWS_(DEFAULT_)?REGION"
    r"|GITHUB_(ACTION\w*|ACTOR\w*|\w+_URL|\w*REF\w*|ENV|EVENT_\w+|JOB|OUTPUT|PATH|REPOSITORY\w*"
    r"|RUN_\w+|SHA|STEP_SUMMARY|TOKEN|WORK\w+)"
    r"|(LC|XDG|SSH|CONDA|PYTEST|TOX|RUNNER|ACTIONS|INPUT|CI|GITLAB|JENKINS|TRAVIS|SLURM|CUDA|K"
    r"|KUBERNETES|AWS_LAMBDA|HEROKU|RAILWAY|RENDER|FLY|VERCEL|WEBSITE|CODESPACE|SM)_\w+"
)
# Helpers for Django's settings read these when they are given no name.
_READ_BY_DEFAULT = {
    "DATABASE_URL": r"\.db(_url)?\((?![\"'])|dj_database_url\.config\(",
    "CACHE_URL": r"\.cache(_url)?\((?![\"'])",
    "EMAIL_URL": r"\.email(_url)?\((?![\"'])",
}
_REMARK = re.compile(r"\s*(#|//)(?![\s#-]*(export )?\w+[=:])")


def is_provided(name: str) -> bool:
    return bool(_PROVIDED.fullmatch(name))


@fact
def is_set(truth: Truth, name: str) -> bool:
    """Whether any script, manifest or code may set it. Prose and tests set nothing."""
    paths = (p for p in sorted(truth.mentioning(name)) if not (is_prose(p) or is_test(p)))
    return any(
        _is_set_in_python(truth, path, name)
        if path.endswith(".py")
        else {"set", "bare"}.intersection(_spellings(truth, path, name))
        for path in paths
    )


def _is_set_in_python(truth: Truth, path: str, name: str) -> bool:
    source = source_at(truth, path)
    if source is None:
        return True
    parents = (source.parents[constant] for constant in source.strings.get(name, ()))
    for parent in parents:
        match parent:
            case ast.Subscript(ctx=ast.Store()):
                return True
            case ast.Dict(keys) if name in map(source.string, keys) and "env" in source.file.text:
                if not _maps_to_read(source.file, parent, name):
                    return True
            case ast.Call(ast.Attribute(_, "setdefault" | "putenv" | "setenv")):
                return True
    calls = source.calls("update", "dict")
    return any(keyword.arg == name for call in calls for keyword in call.keywords)


def _maps_to_read(file: File, mapping: ast.Dict, name: str) -> bool:
    """`{"NAME": os.getenv("NAME")}` only passes the variable on."""
    inside = set(ast.walk(mapping))
    return any(read.name == name and read.node in inside for read in variable_reads(file))


def _spellings(truth: Truth, path: str, name: str) -> list[str]:
    """How a file that is not Python spells the name each time: `set`, `expanded` or `bare`."""
    file = truth.file(path)
    try:
        lines = [line for line in file.lines if name in line] if file else []
    except Unreadable:
        return ["bare"]
    # A comment says nothing, unless it is an assignment that is switched off.
    text = "\n".join(line for line in lines if not _REMARK.match(line))
    word = re.escape(name)
    # `NAME: ${NAME}` only passes it on.
    text = re.sub(rf"(?m)(?<![{{$])\b{word} ?[=:].*\b{word}\b", f"{name}=", text)
    matches = re.findall(rf"(\$\{{?|env\.)?\b{word}\b( ?[=:])?", text)
    return ["expanded" if before else "set" if after else "bare" for before, after in matches]


@fact
def is_read(truth: Truth, name: str) -> bool:
    """Whether anything in the repository may read a listed variable."""
    if any(field.reads(name) for field in all_fields(truth)):
        return True
    if reader := _READ_BY_DEFAULT.get(name):
        settings = truth.texts_mentioning("INSTALLED_APPS")
        if any(re.search(reader, text) for _, text in settings):
            return True
    for source in sources_at(truth, code_mentioning(truth, name)):
        # Away from the environment, `require("NAME")` is about a setting of the same name.
        parents = [source.parents[constant] for constant in source.strings.get(name, ())]
        is_unrelated = not variable_reads(source.file) and "environ" not in source.file.text
        if any(not (is_unrelated and isinstance(parent, ast.Call)) for parent in parents):
            return True
    listed = {listing.file.path for listing in listings(truth)}
    for path in truth.mentioning(name):
        if not (path.endswith(".py") or is_prose(path) or is_test(path)):
            count = _spellings(truth, path, name).count
            if count("expanded") or (count("bare") and path not in listed):
                return True
    return False


def is_documented(truth: Truth, name: str) -> bool:
    return any(map(is_prose, truth.mentioning(name)))
