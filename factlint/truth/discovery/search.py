"""The order of the search: what was named, then the project's own, then the caller's."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from factlint.errors import UsageError
from factlint.truth.discovery import managers
from factlint.truth.discovery.ambient import Ambient
from factlint.truth.environment import Environment, read_environment
from factlint.truth.tree import folder_of

_FOLDER_NAMES = (".venv", "venv")
_PROJECT_FILES = (
    "pyproject.toml",
    "requirements.txt",
    "setup.py",
    "Pipfile",
    *managers.CONDA_FILES,
)


class Discovery:
    """One run's search. `environ` is the caller's, which the service does not share.

    `declared` gives the distributions that the code in a folder needs.
    """

    def __init__(
        self,
        root: Path,
        main_checkout: Path,
        environ: Mapping[str, str],
        named: str = "",
        declared: Callable[[str], frozenset[str]] = lambda folder: frozenset(),
    ) -> None:
        self._checkouts = tuple(dict.fromkeys(map(str, (root, main_checkout))))
        self._environ = environ
        self._declared = declared
        self._ambient = Ambient(self._checkouts, environ)
        self._own: dict[str, Environment | None] = {}
        self._found: dict[str, Environment | None] = {}
        self._named = None
        if named:
            path = os.path.join(root, managers.at_home(named, environ))
            self._named = read_environment(managers.past_shim(path, str(root), environ), "named")
            if not self._named:
                raise UsageError(f"{named} is not a Python environment or an interpreter in one")

    def environment(self, folder: str) -> Environment | None:
        """The environment of the nearest project at or above a folder of the repository."""
        if folder not in self._found:
            self._found[folder] = (
                self._named
                or self._of_project(folder)
                or self._ambient.environment(functools.partial(self._declared, folder))
            )
        return self._found[folder]

    def _of_project(self, folder: str) -> Environment | None:
        if folder not in self._own:
            candidates = (read_environment(*candidate) for candidate in self._candidates(folder))
            found = next(filter(None, candidates), None)
            if not found and folder:
                found = self._of_project(folder_of(folder))
            self._own[folder] = found
        return self._own[folder]

    def _candidates(self, folder: str) -> Iterator[tuple[str, str]]:
        for checkout in self._checkouts:
            project = f"{checkout}/{folder}" if folder else checkout
            here = "in the project" if checkout == self._checkouts[0] else "in the main checkout"
            # The members of a uv workspace have no lock file, and share its root's environment.
            of_uv = self._environ.get("UV_PROJECT_ENVIRONMENT")
            if of_uv and (not folder or _has(project, "uv.lock")):
                yield os.path.join(project, of_uv), "UV_PROJECT_ENVIRONMENT"
            yield from (
                (f"{project}/{name}", here) for name in _FOLDER_NAMES if _has(project, name)
            )
            if not folder or any(_has(project, name) for name in _PROJECT_FILES):
                yield from managers.environments_of(project, self._environ)
                yield from ((path, here) for path in self._under_other_names(project, folder))

    def _under_other_names(self, project: str, folder: str) -> Iterator[str]:
        """It may be meant for the docs or for a tool, so it has to suit the code."""
        inside = [*managers.children(project), *managers.children(f"{project}/.direnv")]
        for path in (*inside, f"{project}/.pixi/envs/default"):
            marked = _has(path, "pyvenv.cfg") or _has(path, "conda-meta")
            found = marked and not self._ambient.is_activated and read_environment(path)
            if found and self._ambient.suits(found, self._declared(folder), "likely"):
                yield path


def _has(folder: str, name: str) -> bool:
    return os.access(f"{folder}/{name}", os.F_OK)
