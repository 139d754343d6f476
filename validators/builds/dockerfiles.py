"""What a Dockerfile copies and runs, and the stages that it names."""

import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Evidence,
    File,
    Finding,
    Present,
    Truth,
    join,
    missing_names,
    name_parts,
    nearest,
    validator,
)
from factlint.api.containers import DOCKERFILES, Dockerfile, Instruction, dockerfile
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    Claim,
    Place,
    Snippet,
    false_claims,
    name_claim,
    path_claim,
)

from .contexts import changed_builds, contexts_of, fullest, made_for_builds
from .dockerignore import exclusion
from .images import image_shells
from .results import Results, results
from .rules import EXCLUDED_FROM_CONTEXT, UNKNOWN_STAGE

_STAGE_WORDS = {"base", "build", "builder", "deps", "dependencies", "runtime", "stage"}


@validator(
    *COMMAND_RULES,
    UNKNOWN_STAGE,
    EXCLUDED_FROM_CONTEXT,
    files=DOCKERFILES,
    stranded_by=[*COMMAND_FACTS, changed_builds],
)
def dockerfile_references(file: File, truth: Truth) -> Results:
    read = dockerfile(file)
    yield from false_claims(_stages(truth, file, read))
    sources = [s for stage in read.stages for step in stage.instructions for s in _sources(step)]
    if not sources:
        return
    paths = [path for source in sources if (path := join(source.text))]
    contexts, is_grounded = contexts_of(truth, file, paths)
    for source in sources:
        yield from _check_source(truth, file, source, contexts, is_grounded)
    # A context that lacks what the Dockerfile copies is one that it is not built in.
    likely = fullest(truth, contexts, paths)
    yield from results(file, [s for context in likely for s in image_shells(truth, read, context)])


def _sources(step: Instruction) -> list[Snippet]:
    """The paths that an instruction takes from the context, which `..` and `/` cannot leave."""
    words = []
    if step.keyword in ("COPY", "ADD") and not step.values("from") and "<<" not in step.rest.text:
        words = [word for word in step.words[:-1] if not word.text.startswith("git@")]
    for mount in step.values("mount"):
        if not re.search(r"from=|type=(?!bind)", mount.text):
            words += mount.find_all(r"\b(?:source|src)=([^,]+)")
    return [word.sub(r"^(?:\.\./|/)+", "") for word in words if word.is_literal]


def _check_source(
    truth: Truth, file: File, source: Snippet, contexts: tuple[str, ...], is_grounded: bool
) -> Iterator[Finding]:
    claim = path_claim(truth, source, Place(contexts, is_grounded))
    if isinstance(claim.answer, Absent):
        name = missing_names(claim.answer)[0]
        if not made_for_builds(truth, name).excuses(truth, claim):
            where = " or ".join(
                f"{context}/" if context else "the repository's root" for context in contexts
            )
            message = f"{source.text} is not in the build context, {where}"
            inside = [path for path in claim.suggestions if not path.startswith("../")]
            yield claim.rule.at(claim.span, claim.text, message, claim.answer.evidence, inside)
    elif isinstance(claim.answer, Present):
        path = join(source.text)
        lines = [exclusion(truth, file, c, path) for c in contexts if truth.kind(join(c, path))]
        if all(lines) and (line := lines[0]):
            message = f"{line.path} keeps {source.text} out of the build context"
            yield EXCLUDED_FROM_CONTEXT.at(source.span, source.text, message, [line])


def _stages(truth: Truth, file: File, read: Dockerfile) -> Iterator[Claim]:
    uses = [
        (index, name)
        for index, stage in enumerate(read.stages)
        for name in (stage.base, *(n for step in stage.instructions for n in _origins(step)))
    ]
    names = tuple(stage.name for stage in read.stages if stage.name)
    used = {name.text.lower() for _, name in uses}
    for index, name in uses:
        if name.text.lower() in names or not re.fullmatch(r"[A-Za-z][\w-]*", name.text):
            continue
        earlier = enumerate(read.stages[:index])
        unused = [stage for n, stage in earlier if not {stage.name, str(n)} & used]
        # An image often lends its name to the stage that starts from it.
        is_like_one = name is not read.stages[index].base and nearest(
            name.text, [s.name for s in unused], threshold=0.6
        )
        looks_like_stage = is_like_one or _STAGE_WORDS & {*name_parts(name.text)}
        if unused and looks_like_stage and not _is_supplied(truth, name.text):
            evidence = [
                Evidence(file.path, stage.base.span.line, "is never used") for stage in unused
            ]
            absent = Absent(name.text, file.path, tuple(evidence[:3]), names)
            yield name_claim(UNKNOWN_STAGE, name, "stage", absent)


def _origins(step: Instruction) -> list[Snippet]:
    mounted = [name for m in step.values("mount") for name in m.find_all(r"\bfrom=([^,]+)")]
    return step.values("from") + mounted


def _is_supplied(truth: Truth, name: str) -> bool:
    """As a named context, or as an image that the repository builds."""
    supplies = re.compile(
        rf"(?s)(?:(?:-t|--tag|tags?:|image:)[\s=\"']+|contexts?\b.{{0,200}}\s\"?){re.escape(name)}(?![\w-])"
    )
    builders = truth.paths("*.y*ml", "*.hcl", "*.sh", "Makefile", "justfile", "*.md")
    paths = truth.mentioning(name).intersection(builders)
    return name == "buildpack-deps" or any(supplies.search(truth.text(path)) for path in paths)
