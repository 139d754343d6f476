"""GitLab pipelines."""

from collections.abc import Iterator

from factlint.api import (
    UNKNOWN,
    Absent,
    Answer,
    Evidence,
    File,
    Present,
    Truth,
    any_edit_of,
    validator,
)
from factlint.api.ci import (
    GITLAB_FILES,
    GITLAB_ROOT,
    Pipeline,
    configuration,
    jobs_of,
    local_includes,
    read_pipeline,
)
from factlint.api.data import Node
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    HOLE,
    ROOT,
    Claim,
    Place,
    Scope,
    Shell,
    Snippet,
    false_claims,
    name_claim,
    path_claim,
    snippet_of,
    snippets,
)

from .results import Results, results
from .rules import UNKNOWN_CI_NAME

_DEFAULT_STAGES = ("build", "test", "deploy")
_MAX_REFERENCE_DEPTH = 10


@validator(
    *COMMAND_RULES,
    UNKNOWN_CI_NAME,
    files=GITLAB_FILES,
    stranded_by=[*COMMAND_FACTS, any_edit_of(*GITLAB_FILES)],
)
def gitlab_references(file: File, truth: Truth) -> Results:
    pipeline = read_pipeline(truth)
    if file.path == GITLAB_ROOT or file.path in pipeline.roots:
        yield from false_claims(_claims(truth, pipeline, configuration(file)))
        yield from results(file, gitlab_shells(file, truth))


def _claims(truth: Truth, pipeline: Pipeline, root: Node) -> Iterator[Claim]:
    if not root.select("include", "*", "rules"):
        yield from (path_claim(truth, path, Place(("",))) for path in local_includes(root))
    stages = [s.text for node in pipeline.definitions("stages") for s in node.strings()]
    for _, job in jobs_of(root):
        for name in _named_jobs(job):
            answer = _lookup(pipeline, name, pipeline.job_names, "jobs")
            yield name_claim(UNKNOWN_CI_NAME, name, "job", answer)
        for name in snippets(job, "stage"):
            answer = _lookup(
                pipeline, name, (*(stages or _DEFAULT_STAGES), ".pre", ".post"), "stages"
            )
            yield name_claim(UNKNOWN_CI_NAME, name, "stage", answer)


def _named_jobs(job: Node) -> Iterator[Snippet]:
    yield from snippets(job, "extends")
    needs = [*snippets(job, "needs"), *snippets(job, "dependencies")]
    for need in job.select("needs", "*"):
        if not any(need.get(key) for key in ("optional", "project", "pipeline")):
            needs += snippets(need, "job")
    # One of several parallel jobs is `name 1/3` or `name: [value]`.
    yield from (need.sub(r"(?: \d+/\d+|: \[.*\])$", "") for need in needs)
    for _, node in job.walk():
        if node.tag == "!reference" and node.items and node.items[0].text.startswith("."):
            yield snippet_of(node.items[0])


def _lookup(pipeline: Pipeline, name: Snippet, names: tuple[str, ...], what: str) -> Answer[str]:
    if name.text in names:
        return Present(name.text)
    if pipeline.is_open or "$" in name.text or any("$[[" in other for other in names):
        return UNKNOWN
    evidence = Evidence(GITLAB_ROOT, None, f"defines or includes the {what}")
    return Absent(name.text, "the pipeline", (evidence,), names)


def gitlab_shells(file: File, truth: Truth) -> list[Shell]:
    pipeline = read_pipeline(truth)
    names = pipeline.job_names if file.path in pipeline.roots else ()
    # Any job's artifacts and caches can be in any other's folder.
    kept = [
        path
        for root in pipeline.roots.values()
        for keys, node in root.walk()
        if keys[-1:] == ("paths",)
        for path in snippets(node)
    ]
    return [_run(truth, pipeline, name, kept) for name in names if not name.startswith(".")]


def _run(truth: Truth, pipeline: Pipeline, name: str, kept: list[Snippet]) -> Shell:
    shell = Shell(truth)
    declared = pipeline.variables(name)
    variables = {key: HOLE if "$" in value else value for key, value in declared.items()}
    variables["CI_PROJECT_DIR"] = ROOT
    parents = [parent for job in pipeline.lineage(name) for parent in job.strings("extends")]
    # A template from elsewhere can bring a `before_script` that changes the folder.
    is_whole = all(pipeline.definitions(parent.text) for parent in parents)
    has_checkout = declared.get("GIT_STRATEGY") not in ("none", "empty")
    place = Place(("",) if has_checkout else (), is_whole)
    for path in kept:
        shell.at(Scope(place)).fill(path)
    shell.made.built = pipeline.is_open
    for keys in (("before_script", "script"), ("after_script",)):
        scope = Scope(place, dict(variables))
        settings = (pipeline.setting(name, key) for key in keys)
        for line in (line for node in settings if node for line in _lines(pipeline, node)):
            if line:
                shell.run_in(line.sub(r"\$\[\[.*?\]\]", HOLE), scope)
            else:
                scope.place = Place()
    return shell


def _lines(pipeline: Pipeline, node: Node, depth: int = 0) -> Iterator[Snippet | None]:
    """None stands for lines that cannot be seen."""
    if node.tag == "!reference":
        keys = [item.text for item in node.items]
        found = [target for root in pipeline.roots.values() if (target := root.get(*keys))]
        if found and depth < _MAX_REFERENCE_DEPTH:
            yield from _lines(pipeline, found[0], depth + 1)
        else:
            yield None
    elif node.items:
        yield from (line for item in node.items for line in _lines(pipeline, item, depth))
    else:
        yield from snippets(node)
