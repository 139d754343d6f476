"""A Python environment, described by reading its files. Nothing in it is ever run."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from factlint.storage import stamp, text_on_disk


@dataclass(frozen=True)
class Environment:
    """Paths are absolute, with links resolved, except `prefix`, which is as the user knows it."""

    prefix: str
    version: tuple[int, int]
    site_packages: tuple[str, ...]
    # The interpreter's own library, if it is on this machine.
    stdlib: str | None
    found_by: str = field(default="", compare=False)


# Every check asks again, and reading takes far longer than seeing that nothing changed.
_known: dict[object, Environment | None] = {}


def read_environment(path: Path | str, found_by: str = "") -> Environment | None:
    """The environment of a prefix folder, an interpreter, or a bare folder of packages."""
    path = os.path.abspath(path)
    key = path, found_by, stamp([path, f"{path}/pyvenv.cfg"])
    found = _known.get(key)
    if not found or not all(map(os.path.isdir, found.site_packages)):
        found = _known[key] = _read(Path(path), found_by)
    return found


def _read(path: Path, found_by: str) -> Environment | None:
    if os.path.isdir(path):
        return _of_prefix(path, "", found_by) or _of_packages(path, found_by)
    if not os.path.lexists(path) or not path.name.startswith(("python", "pypy")):
        return None
    # As Python does: a virtual environment is found beside the link, any other past it.
    real = Path(os.path.realpath(path))
    virtual = _venv_config(_prefix_of(path))
    return _of_prefix(_prefix_of(path if virtual else real), real.name, found_by)


def _prefix_of(interpreter: Path) -> Path:
    folder = interpreter.parent
    return folder.parent if folder.name in ("bin", "Scripts") else folder


def _of_prefix(prefix: Path, interpreter: str, found_by: str) -> Environment | None:
    config = _venv_config(prefix)
    stated = _version(config.get("version_info") or config.get("version") or interpreter)
    versions = (_version(site.parent.name) for site in _site_folders(prefix, None))
    version = stated or max(filter(None, versions), default=None) or _windows_version(prefix)
    if not version or not (sites := _site_folders(prefix, version)):
        return None
    bases = [prefix]
    if home := config.get("home"):
        bases = [Path(home).parent, Path(home), Path(_real(prefix / "bin/python")).parent.parent]
    if not config or config.get("include-system-site-packages", "").lower() == "true":
        of_user = _site_folders(Path(os.path.expanduser("~/.local")), version)
        of_system = [site for base in bases for site in _site_folders(base, version)]
        sites = [*(sites if config else ()), *of_user, *of_system]
    libraries = (base / name for base in bases for name in (_library_name(version), "Lib"))
    stdlib = next((_real(folder) for folder in libraries if os.path.isfile(folder / "os.py")), None)
    site_packages = tuple(dict.fromkeys(map(_real, sites)))
    return Environment(prefix.as_posix(), version, site_packages, stdlib, found_by)


def _of_packages(folder: Path, found_by: str) -> Environment | None:
    """A site-packages that was copied or mounted from a container, or made by `pip --target`."""
    if not folder.name.endswith("-packages") and not any(folder.glob("*.dist-info")):
        return None
    version = _version(folder.parent.name) or _compiled_for(folder)
    if not version:
        version, found_by = sys.version_info[:2], f"{found_by}, version assumed"
    return Environment(folder.as_posix(), version, (_real(folder),), None, found_by)


def _compiled_for(folder: Path) -> tuple[int, int] | None:
    patterns = (f"{within}*.cpython-3*" for within in ("", "*/", "*/__pycache__/"))
    names = (path.name for pattern in patterns for path in folder.glob(pattern))
    tags = (re.search(r"\.cpython-3(\d+)", name) for name in names)
    return next(((3, int(tag[1])) for tag in tags if tag), None)


def _real(path: Path) -> str:
    return Path(os.path.realpath(path)).as_posix()


def _library_name(version: tuple[int, int]) -> str:
    return f"lib/python{version[0]}.{version[1]}"


def _version(text: str) -> tuple[int, int] | None:
    match = re.search(r"(?<!\d)(3)\.(\d+)", text)
    return (int(match[1]), int(match[2])) if match else None


def _windows_version(prefix: Path) -> tuple[int, int] | None:
    minors = (dll.stem.removeprefix("python3") for dll in prefix.glob("python3?*.dll"))
    return next(((3, int(minor)) for minor in minors if minor.isdigit()), None)


def _site_folders(prefix: Path, version: tuple[int, int] | None) -> list[Path]:
    name = f"{version[0]}.{version[1]}*" if version else "3.*"
    patterns = (
        f"lib/p*{name}/site-packages",
        f"lib64/p*{name}/site-packages",
        f"local/lib/python{name}/dist-packages",
        "lib/python3/dist-packages",
        "Lib/site-packages",
    )
    # Conda links lib/python3.1 to lib/python3.11, which would misstate the version.
    found = (site for pattern in patterns for site in sorted(prefix.glob(pattern), reverse=True))
    return [site for site in found if not site.parent.is_symlink()]


def _venv_config(prefix: Path) -> dict[str, str]:
    text = text_on_disk(prefix / "pyvenv.cfg")
    pairs = (line.partition("=") for line in text.splitlines())
    return {key.strip().lower(): value.strip() for key, _, value in pairs}
