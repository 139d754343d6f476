"""A Python environment, described by reading its files. Nothing in it is ever run."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Environment:
    """Paths are absolute, with links resolved, except `prefix`, which is as the user knows it."""

    prefix: str
    version: tuple[int, int]
    site_packages: tuple[str, ...]
    # The interpreter's own library, if it is on this machine.
    stdlib: str | None
    found_by: str = field(default="", compare=False)


def read_environment(path: Path, found_by: str = "") -> Environment | None:
    """The environment of a prefix folder, an interpreter, or a bare site-packages folder."""
    path = Path(os.path.abspath(path))
    if path.is_dir():
        prefix, named = path, ""
    elif os.path.lexists(path):
        prefix = path.parent.parent if path.parent.name in ("bin", "Scripts") else path.parent
        named = path.resolve().name
    else:
        return None
    config = _venv_config(prefix)
    stated = _version(config.get("version_info") or config.get("version") or named)
    bare = prefix.name in ("site-packages", "dist-packages")
    sites = [prefix] if bare else _site_folders(prefix, stated)
    version = stated or next(filter(None, (_version(site.parent.name) for site in sites)), None)
    version = version or _windows_version(prefix)
    if not sites or not version:
        return None
    bases = [prefix]
    if home := config.get("home"):
        interpreter = (prefix / "bin/python").resolve()
        bases = [Path(home).parent, Path(home), interpreter.parent.parent]
        if config.get("include-system-site-packages", "").lower() == "true":
            sites += [site for base in bases for site in _site_folders(base, version)]
    libraries = (base / name for base in bases for name in (_library_name(version), "Lib"))
    stdlib = next((_real(folder) for folder in libraries if (folder / "os.py").is_file()), None)
    site_packages = tuple(dict.fromkeys(map(_real, sites)))
    return Environment(prefix.as_posix(), version, site_packages, stdlib, found_by)


def _real(path: Path) -> str:
    return path.resolve().as_posix()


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
    try:
        text = (prefix / "pyvenv.cfg").read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return {}
    pairs = (line.partition("=") for line in text.splitlines())
    return {key.strip().lower(): value.strip() for key, _, value in pairs}
