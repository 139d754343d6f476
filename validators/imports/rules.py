"""The rules of this package."""

from factlint.api import Rule

UNKNOWN_MODULE = Rule(
    "unknown-module",
    "An import of a module that does not exist",
    """\
Checks each imported module against the repository, the installed packages and the standard
library of the environment's Python. Deleting or moving a module reports the files that still
import it.

```python
from shop.inventory import Shelf  # the module is shop.stock
```

Import the real module. If it is a package that the project needs, declare and install it.

The search follows src layouts, namespace packages, editable installs, a script's own folder,
pytest's paths, `sys.path` edits and a `PYTHONPATH` that the project's tooling sets. Imports behind
`except ImportError` or a version or platform test pass, as do generated and git-ignored modules,
and test data. A package that is declared or locked but not installed is listed under `unchecked`.
Without an environment, only the repository's and the standard library's modules are checked.
""",
)
UNKNOWN_IMPORT = Rule(
    "unknown-import",
    "An import of a name that its module does not have",
    """\
Checks each name in `from module import name` against the module, in the repository or in the
installed version, through re-exports and star imports. Removing or renaming a name reports the
files that still import it.

```python
from django.db import ForeignKey  # it is in django.db.models
```

Import the real name, or import it from the module that has it.

It cannot see into compiled modules without stubs, nor modules that make their names as they run.
Imports behind `except ImportError` or a version or platform test pass.
""",
)
UNDECLARED_DEPENDENCY = Rule(
    "undeclared-dependency",
    "Shipped code imports a package that is installed but that the project does not ask for",
    """\
Checks each installed package that shipped code imports against what the project declares or
locks, and all that those packages require. The import works here, and fails on a fresh install.
Removing a dependency reports the files that still import it.

```python
import yaml  # pyproject.toml lists only click
```

Add the distribution to the project's dependencies, or use one that it already has.

It applies only where the project declares dependencies at all. Any extra, group or requirements
file counts as a declaration. Tests, documentation, scripts and guarded imports pass; a script that
lists its own dependencies (PEP 723) gets a warning.
""",
)
UNKNOWN_DEPENDENCY = Rule(
    "unknown-dependency",
    "A new dependency that nothing shows to exist",
    """\
Checks each dependency that a change adds against the environment and the lock files. One that is
in neither gets a warning, since an invented name can be registered by anyone.

```toml
dependencies = ["requests-retry-magic>=2"]
```

Check the name and version, then install or lock it.

With `--online` it asks the configured index instead, and a name or a version that the index does
not have is an error. Dependencies from a URL, a path or conda are not checked, nor, offline, those
for another platform or in a group that is not installed here.
""",
    severity="warning",
)
UNKNOWN_REFERENCE = Rule(
    "unknown-reference",
    "A string that names a module or an object which does not exist",
    """\
Checks names that are held in strings against the repository and the installed versions:

- the targets of `mock.patch`, `patch.object`, `mocker` and `monkeypatch`;
- `importlib.import_module` and other loaders, `uvicorn.run`, `pytest_plugins` and `__all__`;
- classes in logging configurations and settings modules, and Hydra's `_target_`;
- entry points and the build backend, in pyproject.toml, setup.cfg and setup.py.

Removing or renaming a name, or only the import of it, reports the strings that still name it.

```python
@patch("shop.report.today")  # shop/report.py now calls clock.today()
```

Name the object where it is really looked up.

A string that is computed as the program runs is not checked, nor is a patch with `create=True` or
`raising=False`, nor a member of an object whose class is not plain to see.
""",
)
