"""The paths in packaging files, test settings and requirements files."""

from collections.abc import Iterator

from factlint.api import File, Truth, folders_above, join, removed_paths, validator
from factlint.api.data import Node, document
from factlint.api.dependencies import REQUIREMENTS_FILES
from factlint.api.paths import MISSING_PATH
from factlint.api.python import purpose_of
from factlint.api.shell import Call, Place, Scope, Shell, Snippet, removed_modules, snippets

from .results import Results, results

# The tool fails, or silently does less, without these.
_NEEDED = """
project.readme project.readme.file project.license.file project.license-files
tool.setuptools.dynamic.*.file tool.setuptools.dynamic.optional-dependencies.*.file
tool.setuptools.package-dir.* tool.setuptools.packages.find.where tool.setuptools.script-files
tool.hatch.version.path tool.hatch.build.packages tool.hatch.build.targets.wheel.packages
tool.pdm.version.path tool.pdm.build.package-dir tool.poetry.readme tool.poetry.dependencies.*.path
tool.poetry.group.*.dependencies.*.path tool.uv.sources.*.path tool.uv.workspace.members
tool.maturin.manifest-path tool.maturin.python-source tool.ruff.extend tool.mypy.files
tool.pytest.ini_options.testpaths tool.pytest.testpaths
pytest.testpaths tool:pytest.testpaths mypy.files options.packages+find.where
"""
# Projects list such paths in advance, so only one that has just gone is a fault.
_OPTIONAL = """
tool.pytest.ini_options.pythonpath tool.pytest.pythonpath tool.ruff.src tool.pyright.include
tool.mypy.mypy_path tool.coverage.run.source tool.hatch.build.targets.*.include
tool.setuptools.license-files pytest.pythonpath tool:pytest.pythonpath metadata.license_files
"""
_INCLUDE = r"(?m)^[ \t]*(?:-[rc]|--requirement|--constraint)[ =]*([^\s#'\"]+)[ \t]*(?:#.*)?$"
_LOCAL_PROJECT = r"(?m)^[ \t]*(?:(?:-e|--editable)[ =]*)?(\.\.?/[^\s\[#;]+)"


@validator(
    MISSING_PATH,
    files=["pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", "mypy.ini"],
    stranded_by=[removed_paths, removed_modules],
)
def manifest_paths(file: File, truth: Truth) -> Results:
    if purpose_of(truth, file.path) == "data" or "/templates/" in f"/{file.path}":
        return iter(())
    root, shell = document(file), Shell(truth)
    call = shell.at(Scope(Place((file.folder,))))
    if "force-include" in file.text:
        for keys, node in root.walk():
            call.may_write(snippets(node, "*") if keys[-1:] == ("force-include",) else ())
    for path in (*_listed(root, _NEEDED), *_packages(call, root)):
        call.need(path)
    call.mention(_listed(root, _OPTIONAL))
    for text in snippets(root, "metadata", "long_description"):
        for names in text.find_all(r"(?s)^file:(.*)"):
            call.read(names.find_all(r"[^,\s]+"))
    for deps in snippets(root, "*", "deps"):
        call.read(deps.sub(r"\{toxinidir\}/", "").find_all(_INCLUDE))
    return results(file, [shell])


def _listed(root: Node, keys: str) -> Iterator[Snippet]:
    for key in keys.split():
        # A plus stands for a dot that is part of a section's name.
        for node in root.select(*(part.replace("+", ".") for part in key.split("."))):
            # INI has no lists, and pytest and mypy split a string in TOML as they do there.
            is_list = not root.file.name.endswith(".toml") or key.endswith(("paths", "files"))
            for value in snippets(node):
                yield from value.find_all(r"[^,\s]+") if is_list and node.text else [value]


def _packages(call: Call, root: Node) -> Iterator[Snippet]:
    """The folders and files of the packages that are listed by name."""
    for entry in root.select("tool", "poetry", "packages", "*"):
        for name in snippets(entry, "include"):
            yield name.meaning(join(entry.text_at("from"), name.text))
    folders = {
        key.text: value.text for key, value in root.pairs("tool", "setuptools", "package-dir")
    }
    # setup.py can say where packages are, and setuptools finds a `src` folder by itself.
    others = (join(root.file.folder, name) for name in ("setup.py", "setup.cfg"))
    if not folders and any(map(call.truth.kind, others)):
        return
    for key, suffix in (("packages", ""), ("py-modules", ".py")):
        for name in snippets(root, "tool", "setuptools", key):
            parts = name.text.split(".")
            mapped = (n for n in range(len(parts), -1, -1) if ".".join(parts[:n]) in folders)
            count = next(mapped, 0)
            path = join(folders.get(".".join(parts[:count]), ""), *parts[count:]) + suffix
            if folders or not call.truth.kind(join(root.file.folder, "src", path)):
                yield name.meaning(path)


@validator(MISSING_PATH, files=REQUIREMENTS_FILES, stranded_by=[removed_paths])
def requirements_includes(file: File, truth: Truth) -> Results:
    shell, text = Shell(truth), Snippet.of(file)
    for path in text.find_all(_INCLUDE):
        shell.at(Scope(Place((file.folder,)))).need(path)
    # pip reads a project's path from wherever it is run.
    for path in text.find_all(_LOCAL_PROJECT):
        shell.at(Scope(Place(tuple(folders_above(file.path)), certain=False))).need(path)
    return results(file, [shell])
