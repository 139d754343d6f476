"""The caller's environment: activated, or on the PATH.

Nothing ties these to the project, and the wrong one makes every import a false alarm. So unless
the user plainly chose it, an environment has to show that it holds what the project needs.
"""

from __future__ import annotations

import functools
import importlib.metadata
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from factlint.storage import text_on_disk
from factlint.truth.discovery.managers import children, past_shim
from factlint.truth.environment import Environment, read_environment
from factlint.truth.python.locations.distributions import SEEDED, distribution_in, normalise

# `chosen` needs no evidence, `likely` only no evidence against it, and `possible` needs proof.
_Standing = Literal["chosen", "likely", "possible"]
# What uv, pipx and pre-commit leave in an environment that they made for a tool.
_TOOL_MARKS = ("uv-receipt.toml", "pipx_metadata.json", ".install_state_v1", ".install_state_v2")
_INTERPRETERS = ("python.exe",) if os.name == "nt" else ("python", "python3")


class Ambient:
    def __init__(self, checkouts: Sequence[str], environ: Mapping[str, str]) -> None:
        self._checkouts = checkouts
        self._environ = environ
        self._installed = functools.cache(_installed)

    @property
    def is_activated(self) -> bool:
        return any(standing == "chosen" for _, _, standing in self._activated())

    def environment(self, declared: Callable[[], frozenset[str]]) -> Environment | None:
        for candidates in (self._activated, self._on_path):
            for path, found_by, standing in candidates():
                found = read_environment(path, found_by)
                if found and (standing == "chosen" or self.suits(found, declared(), standing)):
                    return found
        return None

    def _activated(self) -> Iterator[tuple[str, str, _Standing]]:
        for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
            prefix = self._environ.get(variable)
            if not prefix or _is_for_a_tool(prefix):
                continue
            # Conda activates its base in every shell.
            if os.path.isdir(f"{prefix}/condabin"):
                yield prefix, "activated", "possible"
            else:
                yield prefix, "activated", "likely" if _is_ours(prefix) else "chosen"

    def _on_path(self) -> Iterator[tuple[str, str, _Standing]]:
        """The Python that the project's own commands would get."""
        in_ci = self._environ.get("CI", "").lower() not in ("", "0", "false")
        for folder in filter(os.path.isabs, self._environ.get("PATH", "").split(os.pathsep)):
            paths = (os.path.join(folder, name) for name in _INTERPRETERS)
            interpreter, prefix = next(filter(os.path.isfile, paths), None), Path(folder).parent
            if not interpreter or _is_for_a_tool(str(prefix)):
                continue
            if (prefix / "pyvenv.cfg").exists():
                standing: _Standing = "likely" if self._was_activated(interpreter) else "possible"
                yield str(prefix), "on the PATH", standing
                continue
            # On a developer's machine the system's packages are seldom the project's versions.
            if in_ci:
                real = past_shim(interpreter, self._checkouts[0], self._environ)
                yield real, "on the PATH in CI", "possible"
            return

    def suits(self, found: Environment, declared: frozenset[str], standing: _Standing) -> bool:
        installed = self._installed(found)
        # What is there anyway proves nothing.
        given = SEEDED | (_our_requirements() if "factlint" in installed else frozenset())
        if wanted := declared - given:
            if len(wanted & installed.keys()) * 2 > len(wanted):
                return True
        elif standing == "likely" and ("factlint" not in installed or installed.keys() - given):
            return True
        return any(self._is_this_project(folder) for folder in installed.values())

    def _was_activated(self, interpreter: str) -> bool:
        """pre-commit overwrites VIRTUAL_ENV, and leaves what was activated on the PATH.

        pre-commit's own home may be on the PATH too, without having been activated.
        """
        folder = Path(interpreter).parent
        if "PRE_COMMIT" not in self._environ or _is_ours(str(folder.parent)):
            return False
        return "VIRTUAL_ENV_PROMPT" in self._environ or not any(folder.glob("pre-commit*"))

    def _is_this_project(self, metadata: str) -> bool:
        record = text_on_disk(f"{metadata}/direct_url.json")
        return any(f'"{Path(checkout).as_uri()}"' in record for checkout in self._checkouts)


def _is_for_a_tool(prefix: str) -> bool:
    return any(os.path.exists(f"{prefix}/{mark}") for mark in _TOOL_MARKS)


def _is_ours(prefix: str) -> bool:
    return os.path.realpath(prefix) == os.path.realpath(sys.prefix)


def _installed(environment: Environment) -> dict[str, str]:
    """Each distribution's metadata folder."""
    paths = (path for site in environment.site_packages for path in children(site))
    return {found.name: found.folder for found in map(distribution_in, paths) if found}


@functools.cache
def _our_requirements() -> frozenset[str]:
    """factlint, and all that it brings with it."""
    names = ["factlint"]
    for name in names:
        for distribution in importlib.metadata.distributions(name=name):
            needs = (need for need in distribution.requires or () if "extra ==" not in need)
            names += {normalise(re.split(r"[^\w.-]", need)[0]) for need in needs} - set(names)
    return frozenset(names)
