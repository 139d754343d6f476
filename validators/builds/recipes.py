"""Makefiles and justfiles."""

import re
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import (
    UNKNOWN,
    Absent,
    File,
    Truth,
    any_edit_of,
    folders_above,
    validator,
)
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    HOLE,
    JUSTFILES,
    MAKEFILES,
    UNKNOWN_TARGET,
    Justfile,
    Made,
    Makefile,
    Place,
    Scope,
    Shell,
    Snippet,
    find_justfile,
    find_makefile,
    lookup_make_target,
    lookup_recipe,
    name_claim,
    read_justfile,
    read_makefile,
)

from .results import Results, results


@validator(*COMMAND_RULES, files=MAKEFILES, stranded_by=[*COMMAND_FACTS, any_edit_of(*MAKEFILES)])
def makefile_references(file: File, truth: Truth) -> Results:
    return results(file, makefile_shells(file, truth))


@validator(*COMMAND_RULES, files=JUSTFILES, stranded_by=[*COMMAND_FACTS, any_edit_of(*JUSTFILES)])
def justfile_references(file: File, truth: Truth) -> Results:
    return results(file, justfile_shells(file, truth))


def in_any_order(truth: Truth, shells: list[Shell]) -> list[Shell]:
    """Tasks can be run in any order, so what one needs passes if any other may make it."""
    for shell in shells:
        if any(isinstance(claim.answer, Absent) for claim in shell.claims):
            others = [other.made for other in shells if other is not shell]
            made = Made(names={name for other in others for name in other.names})
            made.filled = {folder for other in others for folder in other.filled if folder}
            shell.claims = [
                replace(claim, answer=UNKNOWN) if made.excuses(truth, claim) else claim
                for claim in shell.claims
            ]
    return shells


def makefile_shells(file: File, truth: Truth) -> list[Shell]:
    """A file is read as part of the outermost Makefile that includes it."""
    for folder in reversed(folders_above(file.path)):
        path = find_makefile(truth, folder)
        if path and file.path in (makefile := read_makefile(truth, path, folder)).files:
            return in_any_order(truth, list(_make_shells(truth, makefile)))
    return []


def _make_shells(truth: Truth, makefile: Makefile) -> Iterator[Shell]:
    place = Place((makefile.folder,), not _is_run_from_elsewhere(truth, makefile))
    whole = Shell(truth)
    for rule in makefile.rules:
        whole.at(Scope(place)).may_write(t for t in rule.targets if re.search("[./]", t.text[1:]))
    for include in makefile.includes:
        if "env" not in include.text:
            whole.at(Scope(place)).need(include)
    yield whole
    for rule in makefile.rules:
        shell = Shell(truth)
        if not any(
            target.text.startswith(".") and target.text.isupper() for target in rule.targets
        ):
            for word in rule.prerequisites:
                _prerequisite(shell, makefile, word, place)
        shell.made.built = bool(rule.prerequisites)
        lines = [makefile.variables.expand(line) for line in rule.recipe]
        _run_lines(shell, lines, place, shared=".ONESHELL" in makefile.targets)
        yield shell


def _is_run_from_elsewhere(truth: Truth, makefile: Makefile) -> bool:
    others = truth.mentioning(makefile.path) - {makefile.path} if makefile.folder else ()
    named = re.compile(rf"(?:-f|--file|include)[ =]\S*{re.escape(makefile.path)}")
    return any(named.search(truth.text(other)) for other in others)


def _prerequisite(shell: Shell, makefile: Makefile, word: Snippet, place: Place) -> None:
    answer = lookup_make_target(shell.truth, makefile, word.text) if word.is_literal else UNKNOWN
    if not isinstance(answer, Absent):
        return
    call = shell.at(Scope(place))
    if re.search("[./]", word.text):
        if word.text != ".WAIT" and not word.text.isupper():
            call.need(word)
    elif "force" not in word.text.lower() and place.certain and call.is_missing(word):
        shell.claims.append(name_claim(UNKNOWN_TARGET, word, "target", answer))


def _run_lines(shell: Shell, lines: list[Snippet], place: Place, shared: bool) -> None:
    """Each line has a shell of its own. A leading `-` lets it fail."""
    # A variable such as `$(Q)` before a program's name stands for an optional `@`.
    lines = [line.sub(rf"^\s*[@+]*(?:{HOLE}(?=[a-z]+\s))?", "") for line in lines]
    if shared:
        scope = Scope(place)
        # One shell reads the lines as one script, so that a single line need not be complete.
        shell.run_in(Snippet.joined([line.sub("^-", "") for line in lines]), scope)
        return
    for line in lines:
        shell.run_in(line.sub(r"^[-@+]*", ""), Scope(place, tolerant=line.text.startswith("-")))


def justfile_shells(file: File, truth: Truth) -> list[Shell]:
    for folder in reversed(folders_above(file.path)):
        path = find_justfile(truth, folder)
        if path and file.path in (justfile := read_justfile(truth, path)).files:
            return in_any_order(truth, list(_just_shells(truth, justfile, file)))
    return []


def _just_shells(truth: Truth, justfile: Justfile, file: File) -> Iterator[Shell]:
    whole = Shell(truth)
    for path in justfile.imports:
        whole.at(Scope(Place((file.folder,)))).need(path)
    needs = [name for recipe in justfile.recipes for name in recipe.dependencies]
    for name in (*needs, *justfile.aliases.values()):
        answer = lookup_recipe(justfile, name.text)
        whole.claims.append(name_claim(UNKNOWN_TARGET, name, "recipe", answer))
    yield whole
    for recipe in justfile.recipes:
        shell, body = Shell(truth), justfile.expand(recipe)
        shell.made.built = bool(recipe.dependencies)
        moved = re.search("no-cd|working-directory", recipe.attributes) or justfile.folder is None
        place = Place(() if moved else (justfile.folder or "",))
        is_script = body.text.lstrip().startswith("#!") or "script" in recipe.attributes
        language = (
            body.text.strip().partition("\n")[0] + recipe.attributes
            if is_script
            else justfile.settings.get("shell", "sh")
        )
        if re.search(r"\b(ba|z)?sh\b", language) and "windows" not in recipe.attributes:
            lines = body.sub(r"(?m)^[ \t]+", "").find_all(r"(?m)^(?:[^\\\n]|\\[\s\S])+")
            _run_lines(shell, lines, place, shared=is_script)
        else:
            shell.made.note(body.text)
        yield shell
