"""Apps by their labels, with their models and migrations."""

from __future__ import annotations

import re

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.class_sources import classes_of
from factlint.truth.frameworks.django.models import as_model, classes_named
from factlint.truth.frameworks.django.sources import installed_model_files
from factlint.truth.paths import is_ignored
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.texts import python_mentioning, readable
from factlint.truth.tree import fact, join, name_of
from factlint.truth.truth import Truth

_LABEL = re.compile(r"""(?m)^\s+label\s*(?::[^=\n]+)?=\s*["'](\w+)["']""")
_MAKES_MODELS = re.compile(r"\btype\(\s*[^()]+,|ModelBase\(|new_class\(|register_model\(")


@fact
def app_folders(truth: Truth) -> dict[str, tuple[str, ...]]:
    """The folders with models or migrations, own and installed, by label."""
    paths = truth.paths("models.py", "models/__init__.py", "migrations/__init__.py")
    paths += tuple(file.path for file in installed_model_files(truth))
    found = (re.fullmatch(r"(.*)/(models\.py|(models|migrations)/__init__\.py)", p) for p in paths)
    folders: dict[str, tuple[str, ...]] = {}
    for folder in dict.fromkeys(match[1] for match in found if match):
        configs = readable(truth, [f"{folder}/apps.py", f"{folder}/__init__.py"])
        labels = [label for config in configs for label in _LABEL.findall(config.text)]
        for label in labels or [name_of(folder)]:
            folders[label] = (*folders.get(label, ()), folder)
    return folders


def lookup_model(truth: Truth, label: str, name: str) -> Answer[None]:
    """Whether the app with this label has a model of this name, in any case."""
    folders = app_folders(truth).get(label, ())
    files = list(
        readable(truth, (path for folder in folders for path in _model_paths(truth, folder)))
    )
    classes = classes_named(truth, name.lower())
    if any(cls.path.startswith(f"{folder}/") for cls in classes for folder in folders):
        return Present(None)
    assigned = re.compile(rf"""app_label\s*=\s*["']{label}["']""")
    if (
        not files
        or "_" in name
        or name.lower().startswith("historical")
        or any(_MAKES_MODELS.search(file.text) or "import *" in file.text for file in files)
        or any(re.search(rf"(?m)^{name} =", file.text) for file in files)
        or (classes and any(assigned.search(f.text) for f in python_mentioning(truth, label)))
    ):
        return UNKNOWN
    names = tuple(cls.name for cls in classes_of(truth, files) if as_model(truth, cls))
    evidence = Evidence(files[0].path, None, describe_origin(truth, files[0].path))
    return Absent(name, label, (evidence,), names)


def _model_paths(truth: Truth, folder: str) -> list[str]:
    inner = sorted(name for name in truth.children(f"{folder}/models") if name.endswith(".py"))
    return [f"{folder}/models.py", *(f"{folder}/models/{name}" for name in inner)]


def lookup_migration(truth: Truth, label: str, name: str) -> Answer[None]:
    folders = [join(folder, "migrations") for folder in app_folders(truth).get(label, ())]
    paths = [f"{folder}/{child}" for folder in folders for child in sorted(truth.children(folder))]
    names = {name_of(path).partition(".")[0]: path for path in paths}
    if name in names or name in ("__first__", "__latest__"):
        return Present(None)
    # A squashed migration stands in for those that it replaces.
    replaced = re.compile(rf"""replaces\b[^=\n]*=[^=]*["']{re.escape(name)}["']""")
    moved = re.compile(rf"""MIGRATION_MODULES[^}}]*["']{re.escape(label)}["']""")
    if (
        not names
        or any(replaced.search(file.text) for file in readable(truth, paths))
        or any(moved.search(file.text) for file in python_mentioning(truth, "MIGRATION_MODULES"))
        or any(is_ignored(truth, f"{folder}/{name}.py") for folder in folders if folder[0] != "/")
    ):
        return UNKNOWN
    evidence = Evidence(folders[0], None, describe_origin(truth, paths[0]))
    return Absent(name, label, (evidence,), tuple(n for n in names if n and n[0] != "_"))
