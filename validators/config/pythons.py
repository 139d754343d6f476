"""Pythons that images, jobs and pins name, against the project's `requires-python`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from factlint.api import (
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    Withdrawn,
    folder_of,
    is_test,
    validator,
)
from factlint.api.ci import GITHUB_WORKFLOWS, GITLAB_ROOT, job_pythons, read_pipeline
from factlint.api.containers import DOCKERFILES, dockerfile
from factlint.api.data import Node, document_at
from factlint.api.dependencies import (
    PROJECT_FILES,
    Stated,
    all_declarations,
    allows_python,
    declarations,
    floor_of,
)
from factlint.api.shell import Snippet, snippets

UNSUPPORTED_PYTHON = Rule(
    "unsupported-python",
    "An image, a job or a pin names a Python that the project rules out.",
    """\
Compares `requires-python` with the Python of each Dockerfile stage and CI job that installs or runs
the project, and with `.python-version` and Read the Docs.

```dockerfile
# pyproject.toml has requires-python = ">=3.11"
FROM python:3.10-slim
RUN pip install .
```

Use a supported version, or widen `requires-python`.

Stages and jobs that only run other tools pass, and so does a job that sets up several Pythons side
by side. In a repository of several projects, a job's Python only has to suit one of them.
""",
)
_USES_PROJECT = re.compile(
    r"""(?m)\bpip3? install\b[^&|;\n]*\s["']?\.(/?|\[[^\]]*\])["']?(\s|$)|setup\.py"""
    r"|\b(uv (sync|run)|(poetry|pdm|flit) (install|sync|run)|hatch (run|test)|pytest|unittest)\b"
    r"|\b(tox|nox|make (test|install))\b"
)
_RUNS_COPIED_CODE = re.compile(r"(?ms)^COPY (?!--from).*^(CMD|ENTRYPOINT) ")
_READ_THE_DOCS = (".readthedocs.yaml", ".readthedocs.yml")


def changed_requirement(edit: Edit) -> Iterator[Withdrawn]:
    if edit.path.endswith(PROJECT_FILES):
        pattern = r"(?m)^.*(?:requires.python|python_requires|^python\b).*"
        before, after = (
            re.findall(pattern, f.text if f else "") for f in (edit.before, edit.after)
        )
        if before != after:
            yield Withdrawn("")


@validator(
    UNSUPPORTED_PYTHON, files=DOCKERFILES, mentions=["py"], stranded_by=[changed_requirement]
)
def image_pythons(file: File, truth: Truth) -> Iterator[Finding]:
    required = _nearest_requirement(truth, file)
    # An image in a folder of its own may run a program that is not the project.
    is_beside = any(folder_of(stated.span.path) == file.folder for stated in required)
    pythons: dict[str, Snippet | None] = {}
    used: dict[Snippet, None] = {}
    for stage in dockerfile(file).stages:
        python = pythons[stage.name] = stage.python or pythons.get(stage.base.text.lower())
        steps = "\n".join(f"{step.keyword} {step.rest.text}" for step in stage.instructions)
        runs_own_code = is_beside and _RUNS_COPIED_CODE.search(steps)
        if python and (runs_own_code or _USES_PROJECT.search(steps)):
            used[python] = None
    yield from _unsupported(used, required)


@validator(
    UNSUPPORTED_PYTHON,
    files=[*GITHUB_WORKFLOWS, GITLAB_ROOT],
    mentions=["python"],
    stranded_by=[changed_requirement],
)
def ci_pythons(file: File, truth: Truth) -> Iterator[Finding]:
    versions = _gitlab(truth, file) if file.name == GITLAB_ROOT else _github(truth, file)
    here = {version.span: version for version in versions if version.span.path == file.path}
    if here:
        stated = (manifest.requires_python for manifest in all_declarations(truth).manifests)
        yield from _unsupported(
            here.values(), [s for s in stated if s and not is_test(s.span.path)]
        )


@validator(
    UNSUPPORTED_PYTHON,
    files=[".python-version", *_READ_THE_DOCS],
    stranded_by=[changed_requirement],
)
def pinned_pythons(file: File, truth: Truth) -> Iterator[Finding]:
    pins = [Snippet.of(file)]
    if file.name in _READ_THE_DOCS:
        root = document_at(truth, file.path)
        installs = root and root.select("python", "install", "*", "path")
        pins = snippets(root, "build", "tools", "python") if root and installs else []
    versions = [version for pin in pins for version in pin.find_all(r"(?m)^\d\.\d+")[:1]]
    yield from _unsupported(versions, _nearest_requirement(truth, file))


def _github(truth: Truth, file: File) -> Iterator[Snippet]:
    root = document_at(truth, file.path)
    if not root:
        return
    for job in root.select("jobs", "*"):
        setups = job.strings("steps", "*", "with", "python-version")
        is_several = len({line for setup in setups for line in setup.text.strip().split("\n")}) > 1
        if not is_several and _runs_project(job.strings("steps", "*", "run")):
            yield from job_pythons(root, job)


def _gitlab(truth: Truth, file: File) -> Iterator[Snippet]:
    pipeline = read_pipeline(truth, file.path)
    for name in pipeline.job_names:
        scripts = filter(None, (pipeline.setting(name, key) for key in ("before_script", "script")))
        if _runs_project(line for script in scripts for line in script.strings()):
            yield from pipeline.pythons(name)


def _runs_project(commands: Iterable[Node]) -> bool:
    return any(_USES_PROJECT.search(command.text) for command in commands)


def _nearest_requirement(truth: Truth, file: File) -> list[Stated]:
    required = declarations(truth, file.path).requires_python
    return [required] if required and not is_test(file.path) else []


def _unsupported(versions: Iterable[Snippet], required: list[Stated]) -> Iterator[Finding]:
    for version in versions:
        if required and not any(allows_python(stated.text, version.text) for stated in required):
            stated = required[0]
            evidence = [Evidence.at(stated.span, f"requires Python {stated.text}")]
            floor = ".".join(floor_of(stated.text).split(".")[:2])
            message = f"Python {version.text} is outside the project's {stated.text}"
            close = [floor] if floor != "0" else []
            yield UNSUPPORTED_PYTHON.at(version.span, version.text, message, evidence, close)
