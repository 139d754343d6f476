"""Where Poetry, pipenv, conda and pyenv keep a project's environment, outside the project."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import platformdirs

from factlint.storage import text_on_disk, toml_on_disk
from factlint.truth.dependencies.versions import numbers_in

CONDA_FILES = ("environment.yml", "environment.yaml")
Environ = Mapping[str, str]


def environments_of(project: str, environ: Environ) -> Iterator[tuple[str, str]]:
    """Folders that may be the project's environment, each with its manager's name."""
    managers = {"Poetry": _poetry, "pipenv": _pipenv, "conda": _conda, "pyenv": _pyenv}
    for name, folders in managers.items():
        yield from ((folder, name) for folder in folders(project, environ))


def past_shim(interpreter: str, project: str, environ: Environ) -> str:
    """The installation that a pyenv shim would run; any other path as it is."""
    shims = Path(interpreter).parent
    if shims.name != "shims":
        return interpreter
    files = [folder / ".python-version" for folder in (Path(project), *Path(project).parents)]
    choices = [
        environ.get("PYENV_VERSION", ""),
        *map(_setting_in, [*files, shims.parent / "version"]),
    ]
    version = re.split(r"[\s:]", next(filter(None, choices), "system"))[0]
    # `3.12` stands for the newest 3.12 that is installed.
    installed = children(f"{shims.parent}/versions")
    matching = (path for path in installed if f"{Path(path).name}.".startswith(f"{version}."))
    return max(matching, key=numbers_in, default=interpreter)


def at_home(path: str, environ: Environ) -> str:
    """`~` is the caller's home."""
    home = environ.get("HOME")
    return home + path[1:] if home and path.startswith("~/") else os.path.expanduser(path)


def children(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
    except (OSError, ValueError):
        return []


def _setting_in(path: str | Path) -> str:
    return text_on_disk(path).strip()


def _poetry(project: str, environ: Environ) -> list[str]:
    if not os.path.isfile(f"{project}/pyproject.toml"):
        return []
    store = _poetry_store(project, environ)
    digest = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(project)))).digest()
    mark = f"-{base64.urlsafe_b64encode(digest).decode()[:8]}"
    # `poetry env use` records its choice among several versions of Python.
    chosen = tuple(
        f"{name}-py{choice.get('minor')}"
        for name, choice in toml_on_disk(f"{store}/envs.toml").items()
        if isinstance(choice, dict)
    )
    folders = [folder for folder in children(store) if f"{mark}-py" in folder]
    return sorted(folders, key=lambda path: (path.endswith(chosen), numbers_in(path)), reverse=True)


def _poetry_store(project: str, environ: Environ) -> str:
    config = environ.get("POETRY_CONFIG_DIR") or _poetry_folder("config", environ)
    tables = [toml_on_disk(f"{project}/poetry.toml"), toml_on_disk(f"{config}/config.toml")]

    def setting(*keys: str) -> str:
        variable = "_".join(["POETRY", *keys]).upper().replace("-", "_")
        values: list[Any] = tables
        for key in keys:
            values = [value.get(key) for value in values if isinstance(value, dict)]
        return next((v for v in (environ.get(variable), *values) if v and isinstance(v, str)), "")

    cache = setting("cache-dir") or _poetry_folder("cache", environ)
    store = setting("virtualenvs", "path") or "{cache-dir}/virtualenvs"
    store = store.replace("{cache-dir}", cache).replace("{project-dir}", project)
    return os.path.join(project, at_home(store, environ))


def _poetry_folder(kind: str, environ: Environ) -> str:
    if base := environ.get(f"XDG_{kind.upper()}_HOME"):
        return f"{base}/pypoetry"
    if sys.platform == "linux":
        return at_home(f"~/.{kind}/pypoetry", environ)
    if kind == "cache":
        return platformdirs.user_cache_dir("pypoetry", appauthor=False)
    return platformdirs.user_config_dir("pypoetry", appauthor=False, roaming=True)


def _pipenv(project: str, environ: Environ) -> Iterator[str]:
    """Pipenv and virtualenvwrapper write the project's path into the environment."""
    data = environ.get("XDG_DATA_HOME") or "~/.local/share"
    stores = (environ.get("WORKON_HOME"), f"{data}/virtualenvs", "~/.virtualenvs")
    # A file named .venv holds the environment's path, or its name in the store.
    pointer = at_home(_setting_in(f"{project}/.venv"), environ)
    real = os.path.realpath(project)
    for store in (at_home(store, environ) for store in stores if store):
        if pointer:
            yield from (os.path.join(base, pointer) for base in (project, store))
        for folder in children(store):
            if (owner := _setting_in(f"{folder}/.project")) and os.path.realpath(owner) == real:
                yield folder


def _conda(project: str, environ: Environ) -> Iterator[str]:
    text = "\n".join(_setting_in(f"{project}/{name}") for name in CONDA_FILES)
    named = re.search(r"""(?m)^name:[ \t]*["']?([\w.+-]+)""", text)
    # The name is only a default for `conda env create`; what is activated was chosen later.
    if not named or environ.get("CONDA_DEFAULT_ENV", "base") != "base":
        return
    known = _setting_in(at_home("~/.conda/environments.txt", environ)).splitlines()
    yield from (folder for folder in known if os.path.basename(folder) == named[1])
    for variable in ("MAMBA_ROOT_PREFIX", "CONDA"):
        if installation := environ.get(variable):
            yield f"{installation}/envs/{named[1]}"


def _pyenv(project: str, environ: Environ) -> Iterator[str]:
    """Only a pyenv-virtualenv belongs to the project; a plain version is shared by all."""
    for name in _setting_in(f"{project}/.python-version").split()[:1]:
        folder = f"{environ.get('PYENV_ROOT') or at_home('~/.pyenv', environ)}/versions/{name}"
        if os.path.isfile(f"{folder}/pyvenv.cfg"):
            yield folder
