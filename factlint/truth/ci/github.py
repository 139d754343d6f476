"""GitHub workflows and actions: their expressions, variables and Pythons."""

from __future__ import annotations

import re
from collections.abc import Mapping

from factlint.truth.containers.dockerfile import image_python
from factlint.truth.data.node import Node
from factlint.truth.data.references import snippet_of, snippets
from factlint.truth.snippet import HOLE, ROOT, Snippet

GITHUB_WORKFLOWS = (".github/workflows/*.yml", ".github/workflows/*.yaml")
GITHUB_ACTIONS = ("action.yml", "action.yaml")
EXPRESSION = r"(?s)\$\{\{\s*(.*?)\s*\}\}"
_PYTHON_ACTIONS = ("actions/setup-python@", "astral-sh/setup-uv@", "pdm-project/setup-pdm@")


def fill_expressions(text: Snippet, known: Mapping[str, str]) -> Snippet:
    """`known` has the values of expressions such as `env.NAME`. Any other becomes a hole."""
    return text.sub(EXPRESSION, lambda match: known.get(match[1], HOLE))


def environment(*scopes: Node, workspace: str = ROOT) -> dict[str, str]:
    """The values under the `env` of a workflow, a job and a step, the last taking precedence."""
    known = {"github.workspace": workspace}
    pairs = (pair for scope in scopes for pair in scope.pairs("env"))
    return {key.text: fill_expressions(snippet_of(value), known).text for key, value in pairs}


def _matrix_values(job: Node, name: str) -> list[Node]:
    """The scalars that `matrix.name` or `matrix.name.field` can be."""
    key, *fields = name.split(".")
    nodes = [*job.select("strategy", "matrix", key, "*", *fields)]
    nodes += job.select("strategy", "matrix", "include", "*", key, *fields)
    return [node for node in nodes if node.kind == "scalar"]


def job_pythons(workflow: Node, job: Node) -> list[Snippet]:
    """Each version, such as `3.12`, that a job sets up, where it is written."""
    named = []
    for step in job.select("steps", "*"):
        if step.text_at("uses").startswith(_PYTHON_ACTIONS):
            for node in step.strings("with", "python-version"):
                named += _possible_values(node, job, (step, job, workflow))
    versions = [
        version
        for node in named
        for version in snippet_of(node).find_all(r"(?m)^(?:pypy-?)?(\d\.\d+)(?![\d ])")
    ]
    images = [*snippets(job, "container"), *snippets(job, "container", "image")]
    return versions + [version for version in map(image_python, images) if version]


def _possible_values(node: Node, job: Node, scopes: tuple[Node, ...]) -> list[Node]:
    match = re.fullmatch(EXPRESSION, node.text.strip())
    context, _, name = match[1].partition(".") if match else ("", "", "")
    if context == "matrix":
        return _matrix_values(job, name)
    if context == "env":
        return [value for scope in scopes for value in scope.strings("env", name)][:1]
    return [] if match else [node]


def workflow_variables(root: Node) -> list[Snippet]:
    """The names under every `env`, and those that steps write to `$GITHUB_ENV`."""
    names = []
    for path, node in root.walk():
        if path[-1:] == ("env",):
            names += [snippet_of(key) for key, _ in node.pairs()]
        elif path[-1:] == ("run",):
            names += snippet_of(node).find_all(r"\b([A-Za-z_]\w*)(?:=|<<).*GITHUB_ENV")
    return names
