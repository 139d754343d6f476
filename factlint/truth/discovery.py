"""Finds the environment that a file runs in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from factlint.errors import UsageError
from factlint.truth.environment import Environment, read_environment

_FOLDER_NAMES = (".venv", "venv")


class Discovery:
    """One run's search. `environ` is the caller's, which the service does not share."""

    def __init__(
        self, root: Path, main_checkout: Path, environ: Mapping[str, str], named: str = ""
    ) -> None:
        self._root = root
        self._main_checkout = main_checkout
        self._environ = environ
        self._found: dict[str, Environment | None] = {}
        self._named = read_environment(root / named, "named") if named else None
        if named and not self._named:
            raise UsageError(f"{named} is not a Python environment or an interpreter in one")

    def environment(self, folder: str) -> Environment | None:
        """The environment of the nearest project at or above a folder of the repository."""
        if self._named:
            return self._named
        if folder not in self._found:
            candidates = (read_environment(*candidate) for candidate in self._candidates(folder))
            found = next(filter(None, candidates), None)
            if not found and folder:
                found = self.environment(folder.rpartition("/")[0])
            self._found[folder] = found
        return self._found[folder]

    def _candidates(self, folder: str) -> Iterator[tuple[Path, str]]:
        for checkout in dict.fromkeys((self._root, self._main_checkout)):
            found_by = "in the project" if checkout == self._root else "in the main checkout"
            yield from ((checkout / folder / name, found_by) for name in _FOLDER_NAMES)
        if not folder:
            for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
                if prefix := self._environ.get(variable):
                    yield Path(prefix), "activated"
