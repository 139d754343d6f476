"""Reads an image's commands against the repository folders that were copied into it."""

import copy
import fnmatch
import posixpath
import re
from dataclasses import dataclass, field

from factlint.api import Truth, join
from factlint.api.containers import Dockerfile, Instruction, expand
from factlint.api.shell import HOLE, ROOT, Made, Place, Scope, Shell, Snippet


@dataclass
class _Image:
    workdir: str = HOLE
    variables: dict[str, str] = field(default_factory=dict)
    # Each path in the image that was copied to, with its repository path if it has one.
    copies: list[tuple[str, str | None]] = field(default_factory=list)
    made: Made = field(default_factory=Made)


def image_shells(truth: Truth, dockerfile: Dockerfile, context: str) -> list[Shell]:
    images: dict[str, _Image] = {}
    shells = []
    for stage in dockerfile.stages:
        image = images[stage.name] = copy.deepcopy(images.get(stage.base.text.lower(), _Image()))
        shells.append(shell := Shell(truth))
        shell.made = image.made
        # What a container runs sees the finished image.
        for step in sorted(stage.instructions, key=lambda i: i.keyword in ("CMD", "ENTRYPOINT")):
            if step.keyword in ("ARG", "ENV"):
                _assign(image, step)
            elif step.keyword == "WORKDIR":
                folder = expand(step.rest, image.variables).text.strip("\"' ")
                image.workdir = join(image.workdir, folder)
            elif step.keyword in ("COPY", "ADD"):
                _copy(truth, image, step, context)
            elif step.keyword in ("RUN", "CMD", "ENTRYPOINT"):
                _run(shell, image, step)
    return shells


def _assign(image: _Image, step: Instruction) -> None:
    """A build may give an `ARG` any value."""
    for name, value in step.assignments:
        known = expand(value, image.variables) if value and step.keyword == "ENV" else None
        image.variables[name.text] = known.text if known else HOLE


def _copy(truth: Truth, image: _Image, step: Instruction, context: str) -> None:
    words = [expand(word, image.variables) for word in step.words]
    for source in (match for word in words[:-1] for match in _matches(truth, context, word)):
        target = join(image.workdir, words[-1].text)
        path = join(context, source.text.lstrip("/"))
        is_local = not step.values("from") and source.is_literal
        kind = truth.kind(path) if is_local else None
        into_folder = (
            words[-1].text.endswith(("/", ".")) or len(words) > 2 or target == image.workdir
        )
        is_archive = step.keyword == "ADD" and re.search(r"\.(tar|t?[gx]z|bz2)$", path)
        if kind == "file" and into_folder and not is_archive:
            target = join(target, posixpath.basename(path))
        image.copies.append((target, path if kind and not is_archive else None))


def _matches(truth: Truth, context: str, source: Snippet) -> list[Snippet]:
    """The files that a source such as `package*.json` stands for."""
    folder, name = posixpath.split(source.text.lstrip("/"))
    if "*" not in name or "*" in folder or HOLE in source.text:
        return [source]
    names = fnmatch.filter(sorted(truth.children(join(context, folder))), name)
    are_files = all(truth.kind(join(context, folder, found)) == "file" for found in names)
    return [source.meaning(join(folder, n)) for n in names] if names and are_files else [source]


def _place(image: _Image) -> Place:
    """The repository folders that the working folder mirrors. Other copies count as made."""
    folders, is_whole, top = [], False, f"{image.workdir}/"
    for target, source in image.copies:
        if top.startswith(f"{target.rstrip('/')}/") or HOLE in target:
            if source is None or HOLE in target:
                return Place()
            folders.append(join(source, top[len(target) :].strip("/")))
            is_whole = True
        elif target.startswith(top):
            inner = target.removeprefix(top)
            if source is not None and f"/{source}".endswith(f"/{inner}"):
                folders.append(join(source.removesuffix(inner)))
            else:
                image.made.note(inner)
                image.made.filled.update(join(f, inner.partition("/")[0]) for f in folders)
    return Place(tuple(dict.fromkeys(folders)), is_whole)


def _run(shell: Shell, image: _Image, step: Instruction) -> None:
    place = _place(image) if HOLE not in image.workdir else Place()
    for mount in step.values("mount"):
        image.made.note(mount.text)

    def mapped(text: Snippet) -> Snippet:
        if len(place.folders) != 1:
            return text
        pattern = rf"(?<![\w./:-]){re.escape(image.workdir)}(?=/)"
        return text.sub(pattern, f"{ROOT}/{place.folders[0]}")

    scope = Scope(place, dict(image.variables))
    if step.is_list:
        shell.execute([mapped(word) for word in step.words], scope)
    elif place.folders:
        # A script in a here-document is the body between its two markers.
        script = step.rest
        if script.text.startswith("<<"):
            script = script.sub(r"""(?s)^<<-?['"]?(\w+)['"]?\n|\n\w+\s*$""", "")
        shell.run_in(mapped(script), scope)
    else:
        image.made.note(step.rest.text)
        image.made.built = True
