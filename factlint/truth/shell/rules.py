"""The rules that a shell command can break."""

from __future__ import annotations

from factlint.model import Rule
from factlint.truth.path_rule import MISSING_PATH

UNKNOWN_TARGET = Rule(
    "unknown-target",
    "A target of make, just, npm, tox or nox, or a Django command, that is not defined",
    """\
Checks the names given to `make`, `just`, `npm run`, `tox -e` and `nox -s`, and the prerequisites of
rules and recipes, against the file that the runner reads. Includes, variables and patterns count.
Django's commands, in `manage.py` and `call_command`, are looked for in every app.

```sh
make verify    # the Makefile calls it check
```

Use a name that is defined, or define this one.

It passes when the Makefile has a catch-all rule, computes its rules, or includes a file that is
not in the repository, and when a plugin or another module may add environments or sessions. Any
combination of tox's factors passes, with any version numbers.
""",
)
UNKNOWN_TEST = Rule(
    "unknown-test",
    "A pytest node id that names no test",
    """\
Checks each class and function in a node id against the test file, with its imports and bases.

```sh
pytest tests/test_cart.py::test_totals    # the function is test_total
```

Use the name that the file defines.

Parameters in square brackets, doctests and tests in other kinds of file are not checked.
""",
)
UNRUNNABLE_MODULE = Rule(
    "unrunnable-module",
    "A command runs a module of the project that does not exist",
    """\
Checks `python -m` and the `module:object` given to a server such as uvicorn against the project's
own packages. A package that is run with `-m` must have a `__main__.py`.

```sh
python -m shop.tools.seed    # the module is shop.seed
```

Name the module that exists.

Other packages are not checked, since the command may run in another environment.
""",
)
UNKNOWN_EXTRA = Rule(
    "unknown-extra",
    "An install command names an extra or a dependency group that the project lacks",
    """\
Checks `pip install .[name]`, and the extras and groups given to uv, Poetry and PDM, against those
that the project declares.

```sh
uv sync --extra dev    # dev is a dependency group
```

Use a declared name, with the option for its kind.

It passes when the build backend computes the extras.
""",
)
UNKNOWN_SERVICE = Rule(
    "unknown-service",
    "A compose service, volume, network, secret or config that is not defined",
    """\
Checks the names in compose files, and the services given to `docker compose`, against the compose
files that are used together.

```yaml
depends_on: [shop_db]    # that is the container_name of the service db
```

Use the key under which it is defined.

A file that may be merged with others can use whatever any compose file in the repository defines.
""",
)
COMMAND_RULES = (
    MISSING_PATH,
    UNKNOWN_TARGET,
    UNKNOWN_TEST,
    UNRUNNABLE_MODULE,
    UNKNOWN_EXTRA,
    UNKNOWN_SERVICE,
)
