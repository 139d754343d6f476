"""Docker and compose commands."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from factlint.truth.answer import UNKNOWN, Answer
from factlint.truth.containers.compose import (
    all_compose_files,
    default_files,
    lookup_section,
    with_includes,
)
from factlint.truth.shell.arguments import Arguments, parse
from factlint.truth.shell.call import Build, Call, Program
from factlint.truth.shell.rules import UNKNOWN_SERVICE
from factlint.truth.shell.syntax import Place, Scope
from factlint.truth.snippet import Snippet

_BUILD_VALUED = (
    "-f --file -t --tag --build-arg --target --platform --cache-from --cache-to --label -o "
    "--output --secret --ssh --network --progress --build-context --builder --iidfile"
)
_BUILD_FLAGS = "--no-cache --pull --push --load --rm --force-rm -q --quiet"
_COMPOSE_VALUED = "-f --file -p --project-name --profile --env-file --project-directory"
_SERVICE_FLAGS = (
    "-d --detach --build --rm --no-deps --wait --force-recreate --remove-orphans -T -i -f "
    "--follow --no-cache -q --quiet --service-ports --abort-on-container-exit"
)
_SERVICE_VALUED = "-e --env -u --user -v --volume -w --workdir -p --name --entrypoint --tail"
_ONE_SERVICE = ("exec", "run", "port", "attach")
_SERVICES = ("up", "build", "logs", "start", "stop", "restart", "pull", "push", "rm", "ps", "kill")


def _docker(call: Call) -> None:
    match [word.text for word in call.words[:2]]:
        case ["compose", *_]:
            _compose(replace(call, words=call.words[1:]))
        case ["build" | "bud", *_]:
            _build(replace(call, words=call.words[1:]))
        case ["buildx" | "image", "build"]:
            _build(replace(call, words=call.words[2:]))
        case _:
            call.finish(call.words)


def _build(call: Call) -> None:
    parsed = parse(call.words, _BUILD_VALUED, _BUILD_FLAGS)
    operands = parsed.sure_operands or parsed.operands[-1:]
    context = operands[-1] if operands else None
    contexts = call.inside([context]).scope.place.folders if context and context.text != "-" else ()
    if named := parsed.values("-f --file"):
        # Podman and Buildah also look for it in the context.
        reader = call.inside([])
        if call.program != "docker":
            reader.scope.place |= Place(contexts)
        reader.read(named)
        files = reader.paths(named[0])
    else:
        files = [f"{folder}/Dockerfile".lstrip("/") for folder in contexts]
    call.shell.builds.append(Build(tuple(files), contexts))
    call.may_write(parsed.values("-o --output --iidfile"))


def _compose(call: Call) -> None:
    parsed = parse(call.words, _COMPOSE_VALUED, ordered=True)
    named = [call.need(word) for word in parsed.values("-f --file")]
    action = parsed.operands[0].text if parsed.operands else ""
    services, command = _services_and_command(action, parsed)
    if action == "cp":
        call.may_write(parsed.operands)

    def lookup(name: str, folder: str) -> Answer[object] | None:
        paths = [path for path in named if path] or default_files(call.truth, folder)
        if not paths:
            return None
        if not named and call.truth.mentioning("COMPOSE_FILE"):
            paths += [root.file.path for root in all_compose_files(call.truth)]
        elif parsed.has("--project-directory"):
            return UNKNOWN
        return lookup_section(with_includes(call.truth, paths), "services", name)

    if all(named):
        for word in services:
            call.name(UNKNOWN_SERVICE, word, "service", partial(lookup, word.text))
    if command and _is_built_here(call, services[0].text):
        # Such a service is likely, but not sure, to work in a copy of the project.
        place = Place(call.scope.place.folders, certain=False)
        call.shell.execute(command, Scope(place, tolerant=call.scope.tolerant))
    call.finish()


def _services_and_command(action: str, parsed: Arguments) -> tuple[list[Snippet], list[Snippet]]:
    """The services that an action names, and any command that it runs in one as that is set up."""
    if action not in _ONE_SERVICE + _SERVICES or parsed.doubtful:
        return [], []
    is_one = action in _ONE_SERVICE
    inner = parse(parsed.operands[1:], _SERVICE_VALUED, _SERVICE_FLAGS, ordered=is_one)
    if not is_one:
        return inner.sure_operands, []
    services = [word for word in inner.operands[:1] if word not in inner.doubtful]
    is_altered = inner.doubtful or inner.has("-w --workdir --entrypoint -v --volume")
    return services, [] if is_altered else inner.operands[1:]


def _is_built_here(call: Call, service: str) -> bool:
    return any(root.get("services", service, "build") for root in all_compose_files(call.truth))


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(("docker", "podman", "buildah", "nerdctl"), _docker),
    **dict.fromkeys(("docker-compose", "podman-compose"), _compose),
}
