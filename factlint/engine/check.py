"""The one path from a change to a report."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from factlint.changes.change import Change
from factlint.engine.novelty import introduced
from factlint.engine.runner import Found, Progress, Runner
from factlint.engine.selection import Selection, edited_paths, select
from factlint.engine.suppressions import added_suppressions, suppressions
from factlint.engine.workspace import Workspace
from factlint.model import Evidence, Finding, Report, Suppressed, Unchecked, selects
from factlint.plugins import load_plugins
from factlint.settings import Settings
from factlint.truth.discovery import Discovery
from factlint.truth.secrets import excerpt, masked
from factlint.truth.tree import Tree
from factlint.truth.truth import Run
from factlint.truth.words import words_of

NO_ENVIRONMENT = (
    "no Python environment was found, so installed packages were not checked; "
    "create .venv, or name one with --python"
)


@dataclass(frozen=True)
class Options:
    # Files and folders to limit the check to, relative to the root.
    paths: tuple[str, ...] = ()
    # The environment, if it is not to be found unaided; absolute, or relative to the root.
    python: str = ""
    # If given, only these rules are reported.
    rules: tuple[str, ...] = ()
    online: bool = False
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)
    # On the `time.monotonic` clock.
    deadline: float | None = None
    progress: Progress | None = None


def start_run(workspace: Workspace, change: Change, options: Options) -> Runner:
    """The settings and environments under which a change is read."""
    policy = change.policy or change.after
    settings = workspace.settings(policy)
    main_checkout = workspace.repository.git.main_checkout
    named = options.python or settings.python
    needs = functools.partial(_needs, workspace.tree(change.after))
    discovery = Discovery(workspace.root, main_checkout, options.environ, named, needs)
    run = Run(settings, policy, options.environ, options.online, options.deadline, change.parents)
    return Runner(workspace, discovery, run)


def _needs(tree: Tree, folder: str) -> frozenset[str]:
    """The distributions that any environment of the code in a folder would hold."""
    from factlint.truth.dependencies.manifests import declarations

    always = [d for d in declarations(tree, f"{folder}/").dependencies if not d.marker]
    runtime = [d for d in always if d.role == "runtime"]
    return frozenset(d.name for d in runtime or always if d.role != "build")


def check(workspace: Workspace, change: Change, options: Options) -> Report:
    runner = start_run(workspace, change, options)
    if workspace.is_one_off:
        runner.start_analyser(change.after, edited_paths(runner, change, options.paths))
    plugins = load_plugins()
    runner.note_broken(plugins)
    for name in () if plugins.broken else runner.run.settings.severity:
        plugins.rule_named(name, "the `severity` setting: ")
    selection = select(runner, change, plugins.validators, options.paths)
    found = runner.findings(change.after, selection.edited, options.progress)
    found |= runner.findings(change.after, selection.dependent, options.progress, quiet=True)
    found = {f: by for f, by in found.items() if _is_wanted(f, runner.run.settings, options)}
    for parent in change.parents:
        found = introduced(runner, found, parent, change.after, change.owed)

    findings, suppressed = [], []
    for bare in _one_per_fault(found):
        file = runner.truth(change.after, bare.span.path).file(bare.span.path)
        assert file
        finding = _completed(runner, change, selection, bare, file.lines[bare.span.line - 1])
        if comment := next((s for s in file.derive(suppressions) if s.covers(finding)), None):
            suppressed.append(Suppressed(finding, masked(comment.reason)))
        else:
            findings.append(finding)

    sources = [path for path in (*selection.edited, *selection.dependent) if path.endswith(".py")]
    truths = {path: runner.truth(change.after, path) for path in sources or [""]}
    environments = [truth.environment_used() for truth in dict.fromkeys(truths.values())]
    homeless = [path for path in sources if not truths[path].environment]
    for path in homeless:
        runner.unchecked[Unchecked(path if any(environments) else "", NO_ENVIRONMENT)] = None
    return Report(
        findings=tuple(findings),
        unchecked=tuple(
            Unchecked(path, masked(reason))
            for path, reason in sorted((gap.path, gap.reason) for gap in runner.unchecked)
        ),
        suppressed=tuple(suppressed),
        added_suppressions=tuple(added_suppressions(workspace, change, selection.edited)),
        checked=tuple(selection.edited),
        environments=tuple(filter(None, environments)),
        environment_missing=bool(homeless),
        unfinished=tuple(sorted(runner.unfinished)),
        failures=tuple(runner.failures),
    )


def _level(finding: Finding, settings: Settings) -> str:
    selectors = [name for name in settings.severity if selects(name, finding.rule)]
    return settings.severity[max(selectors, key=len)] if selectors else finding.severity


def _is_wanted(finding: Finding, settings: Settings, options: Options) -> bool:
    selected = not options.rules or any(selects(name, finding.rule) for name in options.rules)
    return selected and _level(finding, settings) != "off"


def _one_per_fault(found: Found) -> Iterator[Finding]:
    """Where validators overlap, the higher one speaks, as gravely as any of them would."""
    by_line: dict[tuple[str, int], list[Finding]] = {}
    for finding in sorted(found, key=lambda f: (-found[f].priority, f.severity, f.span, f.rule)):
        kept = by_line.setdefault((finding.span.path, finding.span.line), [])
        for index, other in enumerate(kept):
            is_same = other.claim == finding.claim or other.span == finding.span
            if is_same and other.span.overlaps(finding.span):
                kept[index] = replace(other, severity=min(other.severity, finding.severity))
                break
        else:
            kept.append(finding)
    every = (finding for kept in by_line.values() for finding in kept)
    return iter(sorted(every, key=lambda finding: (finding.span, finding.rule)))


def _completed(
    runner: Runner, change: Change, selection: Selection, finding: Finding, line: str
) -> Finding:
    """Add what only the engine knows: the user's severity, the excerpt and the stranding edit."""
    path = finding.span.path
    shown = runner.truth(change.after, path).display_path
    evidence = [
        replace(item, path=shown(item.path), note=masked(item.note)) for item in finding.evidence
    ]
    claimed = words_of(finding.claim)
    causes = [
        (origin, withdrawn)
        for origin, withdrawn in selection.causes.get(path, ())
        if withdrawn.word and words_of(withdrawn.word) <= claimed
    ]
    for origin, withdrawn in causes[:1]:
        note = f"this change removed or altered {withdrawn.word} here"
        evidence.append(Evidence(origin, withdrawn.line, note))
    return replace(
        finding,
        severity="error" if _level(finding, runner.run.settings) == "error" else "warning",
        claim=masked(finding.claim),
        message=masked(finding.message),
        evidence=tuple(evidence),
        suggestions=tuple(text for text in finding.suggestions if masked(text) == text),
        excerpt=excerpt(line, path),
        stranded=path not in selection.edited or bool(causes),
    )
