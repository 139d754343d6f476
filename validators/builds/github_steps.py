"""Follows the steps of a GitHub job: what is checked out where, and what each step needs."""

import re
from collections.abc import Sequence

from factlint.api import File, Truth, join
from factlint.api.ci import environment, fill_expressions, workflow_variables
from factlint.api.data import Node, document
from factlint.api.shell import HOLE, ROOT, Build, Call, Place, Scope, Shell, Snippet, snippets

_NEEDED_INPUTS = re.compile(r"[a-z]+-version-file|cache-dependency-path|environment-file")
_PLAIN_COMMANDS = re.compile(r"(?:(?:python|pip|uv|pytest) [\w ./=-]++\s*+)++")
_WRITES_NO_SOURCE = re.compile(r"[\w-]+/(?:checkout|setup-[\w-]+|login-action)@")
_SAME_CODE = re.compile(r"|main|master|.*\bgithub\.(?:sha|ref|head_ref|event\.pull_request)\b.*")


def github_shells(file: File, truth: Truth) -> list[Shell]:
    root = document(file)
    if steps := root.select("runs", "steps", "*"):
        action = _Job(truth, root, root)
        # An action works in its caller's checkout, after steps that cannot be seen.
        action.place = Place(("",), False) if file.path.startswith(".github/") else Place()
        action.shell.made.built = action.checked_out = True
        return [action.run(steps)]
    jobs = root.select("jobs", "*") if not _serves_other_repositories(truth, root) else []
    return [_Job(truth, root, job).run(job.select("steps", "*")) for job in jobs]


def _serves_other_repositories(truth: Truth, root: Node) -> bool:
    events = {key.text for key, _ in root.pairs("on")} | {n.text for n in root.strings("on")}
    if events != {"workflow_call"}:
        return False
    callers = truth.texts_mentioning(root.file.path)
    return not any(f"./{root.file.path}" in text for _, text in callers)


class _Job:
    def __init__(self, truth: Truth, root: Node, job: Node) -> None:
        self.shell = Shell(truth)
        self.root, self.job = root, job
        # The workspace, and the repository's folder in it if that is not the workspace itself.
        self.place = Place(("",))
        self.subfolder = ""
        self.checked_out = False
        names = workflow_variables(job)
        self.exported = {
            name.text for name in names if "GITHUB_ENV" in root.file.lines[name.span.line - 1]
        }

    def run(self, steps: Sequence[Node]) -> Shell:
        self.shell.made.note(self.job.text_at("if"))
        for step in steps:
            if "hashFiles" in step.text_at("if"):
                self.shell.made.note(step.text_at("if"))
            if step.text_at("uses"):
                self._use(step)
            elif step.text_at("run"):
                self._run(step)
        return self.shell

    def _variables(self, step: Node) -> dict[str, str]:
        workspace = ROOT if self.place.folders else HOLE
        return {
            **environment(self.root, self.job, step, workspace=workspace),
            **dict.fromkeys(self.exported, HOLE),
            "GITHUB_WORKSPACE": workspace,
            "GITHUB_ACTION_PATH": f"{ROOT}/{self.root.file.folder}",
        }

    def _filled(self, step: Node, node: Node, *keys: str) -> list[Snippet]:
        variables = self._variables(step)
        known = {f"env.{name}": value for name, value in variables.items()}
        known["github.workspace"] = variables["GITHUB_WORKSPACE"]
        known["github.action_path"] = variables["GITHUB_ACTION_PATH"]
        return [fill_expressions(text, known) for text in snippets(node, *keys)]

    def _setting(self, step: Node, name: str) -> Snippet | None:
        found = self._filled(step, step, name)
        for scope in (self.job, self.root):
            found += self._filled(step, scope, "defaults", "run", name)
        return next(iter(found), None)

    def _call(self, step: Node) -> Call:
        tolerant = step.text_at("continue-on-error") not in ("", "false")
        return self.shell.at(Scope(self.place, self._variables(step), tolerant=tolerant))

    def _in_repository(self, path: Snippet) -> Snippet:
        pattern = rf"^(\./)?{re.escape(self.subfolder)}(?=/|$)"
        return path.sub(pattern, ROOT) if self.subfolder else path

    def _run(self, step: Node) -> None:
        folder, shell = self._setting(step, "working-directory"), self._setting(step, "shell")
        call = self._call(step).inside([self._in_repository(folder)] if folder else [])
        on_windows = "windows" in self.job.text_at("runs-on")
        is_posix = re.match(r"\S*\b(ba)?sh\b", shell.text) if shell else not on_windows
        for script in self._filled(step, step, "run"):
            # PowerShell runs a plain command line as any shell does.
            if is_posix or _PLAIN_COMMANDS.fullmatch(script.text):
                self.shell.run_in(script, call.scope)
            else:
                call.finish([script])

    def _use(self, step: Node) -> None:
        action, call = step.text_at("uses"), self._call(step)
        inputs = {key.text: self._filled(step, value) for key, value in step.pairs("with")}
        if action.startswith("actions/checkout@"):
            self._check_out(step, call)
            return
        if action.startswith("./"):
            for folder in self._filled(step, step, "uses"):
                if (path := call.need(self._in_repository(folder))) is not None:
                    self.shell.made.scripts.update(
                        join(path, f"action.{s}") for s in ("yml", "yaml")
                    )
        elif action.startswith("docker/build-push-action@"):
            self._build(call, inputs.pop("context", []), inputs.pop("file", []))
        elif "download" in action:
            call.fill(next(iter(inputs.get("path", [])), None))
        for name, values in inputs.items():
            words = [line for value in values for line in value.find_all(r"\S(?:.*\S)?")]
            if _NEEDED_INPUTS.fullmatch(name) and len(words) == 1:
                call.need(words[0])
            elif ("cache" in action and name == "path") or "out" in name:
                call.may_write(words)
            else:
                call.pass_on(words)
        if not _WRITES_NO_SOURCE.match(action):
            call.finish()
            # With no checkout, whatever is in the workspace came from actions.
            self.place = self.place if self.checked_out else Place()

    def _check_out(self, step: Node, call: Call) -> None:
        repository, path = step.text_at("with", "repository"), join(step.text_at("with", "path"))
        is_own = not repository or re.search(r"github\.repository\b|head\.repo", repository)
        is_same = is_own and _SAME_CODE.fullmatch(step.text_at("with", "ref"))
        if not path:
            self.place, self.checked_out = Place(("",) if is_same else ()), True
        elif not self.checked_out:
            self.place, self.subfolder = Place(), path if is_same else self.subfolder
        else:
            call.fill(next(iter(self._filled(step, step, "with", "path")), None))

    def _build(self, call: Call, contexts: list[Snippet], files: list[Snippet]) -> None:
        # With no context, the action builds from the repository's root.
        folders = call.inside(contexts).scope.place.folders if contexts else ("",)
        call.read(files if folders else [])
        named = [path for file in files for path in call.paths(file)]
        defaults = [] if files else [join(folder, "Dockerfile") for folder in folders]
        self.shell.builds.append(Build((*named, *defaults), folders))
