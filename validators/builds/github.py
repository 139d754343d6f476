"""GitHub workflows and actions."""

import re
from collections.abc import Iterable, Iterator

from factlint.api import Absent, Evidence, File, Present, Truth, join, removed_lines, validator
from factlint.api.ci import EXPRESSION, GITHUB_ACTIONS, GITHUB_WORKFLOWS
from factlint.api.data import Node, document, document_at
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    Claim,
    Place,
    Snippet,
    false_claims,
    lookup_key,
    name_claim,
    path_claim,
    snippet_of,
    snippets,
)

from .github_steps import github_shells
from .results import Results, results
from .rules import UNKNOWN_CI_NAME

_FILES = (*GITHUB_WORKFLOWS, *GITHUB_ACTIONS)
_NAME = r"[A-Za-z_][\w-]*"


@validator(
    *COMMAND_RULES,
    UNKNOWN_CI_NAME,
    files=_FILES,
    stranded_by=[*COMMAND_FACTS, removed_lines(*_FILES)],
)
def github_references(file: File, truth: Truth) -> Results:
    # GitHub reads only the workflows at the top of the repository.
    if file.name in GITHUB_ACTIONS or file.folder == ".github/workflows":
        yield from results(file, github_shells(file, truth))
        yield from false_claims(_claims(truth, document(file)))


def _claims(truth: Truth, root: Node) -> Iterator[Claim]:
    for job in root.select("jobs", "*"):
        for need in snippets(job, "needs"):
            yield name_claim(UNKNOWN_CI_NAME, need, "job", lookup_key(root, ("jobs",), need.text))
        yield from _called_workflow(truth, job)
        yield from _needs_context(root, job)
    for job in (*root.select("jobs", "*"), *root.select("runs")):
        ids = [node.text for node in job.strings("steps", "*", "id")]
        for name in _mentions(job if root.get("jobs") else root, "steps"):
            yield _listed(name, "step with the id", ids, job, "the job")
        for step in job.select("steps", "*"):
            yield from _action_inputs(truth, step)
    for script in (s for key in ("main", "pre", "post") for s in snippets(root, "runs", key)):
        yield path_claim(truth, script, Place((root.file.folder,)))


def _mentions(node: Node, context: str) -> Iterator[Snippet]:
    """The names that expressions read from a context."""
    for path, value in node.walk():
        if f"{context}." in value.text:
            text = snippet_of(value)
            bare = [text] if path[-1:] == ("if",) else []
            for expression in text.find_all(EXPRESSION) or bare:
                code = expression.sub("'[^']*'", "''")
                yield from code.find_all(rf"(?<![\w.-]){re.escape(context)}\.({_NAME})")


def _listed(name: Snippet, noun: str, names: Iterable[str], where: Node, owner: str) -> Claim:
    """GitHub ignores letter case in these names."""
    names = tuple(names)
    evidence = Evidence(where.file.path, where.line, f"has {', '.join(names) or 'none'}")
    found = name.text.lower() in map(str.lower, names)
    answer = Present(name.text) if found else Absent(name.text, owner, (evidence,), names)
    return name_claim(UNKNOWN_CI_NAME, name, noun, answer)


def _needs_context(root: Node, job: Node) -> Iterator[Claim]:
    needed = [need.text for need in snippets(job, "needs")]
    # An unknown job under `needs` is reported there, and a known one may be needed indirectly.
    known = [*needed, *(key.text for key, _ in root.pairs("jobs"))]
    for name in _mentions(job, "needs"):
        yield _listed(name, "job", dict.fromkeys(known), root.get("jobs") or root, root.file.path)
    for key, other in root.pairs("jobs"):
        if key.text in needed and not other.get("uses"):
            outputs = [output.text for output, _ in other.pairs("outputs")]
            for name in _mentions(job, f"needs.{key.text}.outputs"):
                yield _listed(name, "output", outputs, other, f"the job {key.text}")


def _called_workflow(truth: Truth, job: Node) -> Iterator[Claim]:
    for path in snippets(job, "uses"):
        if path.text.startswith("./"):
            yield path_claim(truth, path, Place(("",)))
            if called := document_at(truth, join(path.text)):
                yield from _passed(job, "with", "input", called, "on", "workflow_call", "inputs")
                yield from _passed(
                    job, "secrets", "secret", called, "on", "workflow_call", "secrets"
                )


def _action_inputs(truth: Truth, step: Node) -> Iterator[Claim]:
    """Only a composite action is sure not to read an input that it does not declare."""
    folder = step.text_at("uses")
    if not folder.startswith("./"):
        return
    for name in GITHUB_ACTIONS:
        action = document_at(truth, join(folder, name))
        if action and action.text_at("runs", "using") == "composite":
            yield from _passed(step, "with", "input", action, "inputs")


def _passed(caller: Node, key: str, noun: str, called: Node, *table: str) -> Iterator[Claim]:
    declared = [name.text for name, _ in called.pairs(*table)]
    for name, _ in caller.pairs(key):
        where = called.get(*table) or called
        yield _listed(snippet_of(name), noun, declared, where, called.file.path)
