"""Compose files: the paths that they read, and the names that they share."""

import re
from collections.abc import Iterator

from factlint.api import (
    TEMPLATE_MARKS,
    Absent,
    Evidence,
    File,
    Present,
    Truth,
    folders_above,
    join,
    name_of,
    removed_lines,
    validator,
)
from factlint.api.containers import (
    COMPOSE_FILES,
    DOCKERFILES,
    all_compose_files,
    default_files,
    dockerfile,
    is_compose,
    is_default_name,
    lookup_section,
    with_includes,
)
from factlint.api.data import Node, document
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    HOLE,
    UNKNOWN_SERVICE,
    Build,
    Call,
    Claim,
    Place,
    Scope,
    Shell,
    Snippet,
    false_claims,
    name_claim,
    snippet_of,
    snippets,
)

from .results import Results, results
from .rules import UNKNOWN_STAGE

# Docker makes a folder for a missing mount, which is never what is wanted of these.
_MOUNTED_FILE = re.compile(r"\.(conf|cnf|cfg|html|ini|js|py|sh|sql|template|toml|xml|ya?ml)$")


@validator(
    *COMMAND_RULES,
    UNKNOWN_STAGE,
    files=COMPOSE_FILES,
    mentions=["services:", "include:"],
    stranded_by=[*COMMAND_FACTS, removed_lines(*DOCKERFILES)],
)
def compose_references(file: File, truth: Truth) -> Results:
    if is_compose(root := document(file)):
        yield from results(file, compose_shells(file, truth))
        yield from false_claims(_names(truth, root))


def compose_shells(file: File, truth: Truth) -> list[Shell]:
    root, shell = document(file), Shell(truth)
    if not is_compose(root):
        return []
    call = shell.at(Scope(_project_folders(truth, file)))
    for path in (*snippets(root, "include"), *snippets(root, "include", "*", "path")):
        call.need(path)
    call.read(snippets(root, "configs", "*", "file"))
    call.mention(snippets(root, "secrets", "*", "file"))
    for service in root.select("services", "*"):
        _files(call, service)
        _extends(call, service)
        _build(call, service)
    return [shell]


def _project_folders(truth: Truth, file: File) -> Place:
    """Paths are read from the folder of the first file that compose is given."""
    if file.folder.endswith(".docker"):
        # Docker's Dev Environments read this folder's file from the folder above.
        return Place(tuple(folders_above(file.path)[:2]))
    moved = (truth.text(path) for path in truth.mentioning("project-directory"))
    if is_default_name(file.name) and not any("--project-directory" in text for text in moved):
        return Place((file.folder,))
    others = (
        [] if _stands_alone(document(file)) else [r.file.folder for r in all_compose_files(truth)]
    )
    return Place(tuple(dict.fromkeys([*folders_above(file.path), *others])))


def _stands_alone(root: Node) -> bool:
    services = root.select("services", "*")
    return all(any(s.get(key) for key in ("image", "build", "extends")) for s in services)


def _files(call: Call, service: Node) -> None:
    required = [e for e in service.select("env_file", "*") if e.text_at("required") != "false"]
    paths = [*snippets(service, "env_file"), *(p for e in required for p in snippets(e, "path"))]
    for source, _ in _mounts(service):
        if source.text.startswith("."):
            paths += [source] if _MOUNTED_FILE.search(source.text) else []
            call.mention([source])
    for path in paths:
        if _is_made_by_hand(call.truth, service.file, path):
            call.mention([path])
        else:
            call.need(path)


def _is_made_by_hand(truth: Truth, file: File, path: Snippet) -> bool:
    """Each user writes some files: there is then a template, or a word on it in the docs."""
    name = name_of(path.text)
    stem, dot, suffix = name.rpartition(".")
    templates = [f"{name}[._-]{mark}" for mark in TEMPLATE_MARKS]
    templates += [f"{stem}[._-]{mark}{dot}{suffix}" for mark in TEMPLATE_MARKS]
    # Compose reads `.env` by itself, and Portainer supplies `stack.env`.
    if name in (".env", "stack.env") or not path.is_literal or truth.paths(*templates):
        return True
    others = truth.mentioning(name) - {*truth.paths(*COMPOSE_FILES)} - {file.path}
    return not truth.paths(name) and any(name in truth.text(other) for other in others)


def _mounts(service: Node) -> Iterator[tuple[Snippet, bool]]:
    """Each mount's source, and whether that is a named volume."""
    short = (mount.partition(":")[0] for mount in snippets(service, "volumes") if ":" in mount.text)
    for source in (*short, *snippets(service, "volumes", "*", "source")):
        yield source, bool(re.fullmatch(r"\w[\w.-]+", source.text))


def _extends(call: Call, service: Node) -> None:
    paths = [call.need(path) for path in snippets(service, "extends", "file")]
    for name in (*snippets(service, "extends"), *snippets(service, "extends", "service")):
        if all(paths) and name.is_literal:
            roots = with_includes(call.truth, [p for p in paths if p] or [service.file.path])
            answer = lookup_section(roots, "services", name.text)
            call.record(name_claim(UNKNOWN_SERVICE, name, "service", answer))


def _build(call: Call, service: Node) -> None:
    build = service.get("build")
    if not build or build.tag or build.get("dockerfile_inline"):
        return
    contexts = [*snippets(build), *snippets(build, "context")]
    named = snippets(build, "dockerfile")
    is_whole = is_default_name(service.file.name) and not service.get("extends")
    if (not contexts and not is_whole) or any("@" in context.text for context in contexts):
        return
    inner = call.inside(contexts)
    if is_whole and not named and not call.truth.paths("*compose*.override.y*ml"):
        named = [(contexts or [snippet_of(service.key("build"))])[0].meaning("Dockerfile")]
    found = [path for word in named if (path := inner.need(word))]
    folders = inner.scope.place.folders
    defaults = [] if named else [join(folder, "Dockerfile") for folder in folders]
    call.shell.builds.append(Build((*found, *defaults), folders))
    for path in found or defaults[:1]:
        for target in snippets(build, "target"):
            _target(call, path, target)
    if not service.get("entrypoint") and not service.get("working_dir"):
        _command(call, service, folders)


def _command(call: Call, service: Node, contexts: tuple[str, ...]) -> None:
    """The image is likely, but not sure, to work in a copy of its context."""
    words = [word.sub(r"\$\S*", HOLE) for word in snippets(service, "command")]
    scope = Scope(Place(contexts, certain=False))
    if service.select("command", "*"):
        call.shell.execute(words, scope)
    elif words:
        call.shell.run_in(words[0], scope)


def _target(call: Call, path: str, target: Snippet) -> None:
    file = call.truth.file(path)
    stages = dockerfile(file).stages if file and target.is_literal else []
    names = tuple(stage.name for stage in stages if stage.name)
    if stages:
        absent = Absent(target.text, path, (Evidence(path, None, "lists the stages"),), names)
        answer = Present(path) if target.text.lower() in names else absent
        call.record(name_claim(UNKNOWN_STAGE, target, "stage", answer))


def _names(truth: Truth, root: Node) -> Iterator[Claim]:
    own = with_includes(truth, [root.file.path])
    for service in root.select("services", "*"):
        for section, name in _used_names(service):
            if name.is_literal and (section, name.text) != ("networks", "default"):
                answer = lookup_section(own, section, name.text)
                if isinstance(answer, Absent):
                    answer = lookup_section(_merged_with(truth, root), section, name.text)
                yield name_claim(UNKNOWN_SERVICE, name, section.removesuffix("s"), answer)


def _used_names(service: Node) -> Iterator[tuple[str, Snippet]]:
    for key, section in (("depends_on", "services"), ("networks", "networks")):
        yield from ((section, name) for name in snippets(service, key))
        for listed, settings in service.pairs(key):
            if settings.text_at("required") != "false" and not settings.tag:
                yield section, snippet_of(listed)
    for link in (*snippets(service, "links"), *snippets(service, "volumes_from")):
        if not link.text.startswith("container:"):
            yield "services", link.sub("^service:", "").partition(":")[0]
    for mode in snippets(service, "network_mode"):
        yield from (("services", name) for name in mode.find_all("^service:(.+)"))
    binds = {
        m.text_at("source") for m in service.select("volumes", "*") if m.text_at("type") != "volume"
    }
    yield from (("volumes", s) for s, named in _mounts(service) if named and s.text not in binds)
    for section in ("secrets", "configs"):
        for name in (*snippets(service, section), *snippets(service, section, "*", "source")):
            yield section, name


def _merged_with(truth: Truth, root: Node) -> list[Node] | None:
    """All the files that may be in one project with this one."""
    file = root.file
    peers = [
        other.file.path
        for other in all_compose_files(truth)
        if not is_default_name(file.name)
        or (other.file.folder == file.folder and not _stands_alone(other))
        or (other.file.folder != file.folder and file.name in other.file.text)
    ]
    return with_includes(truth, [file.path, *default_files(truth, file.folder), *peers])
