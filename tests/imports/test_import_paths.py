"""Imports that are valid only by way of some layout or tool, each beside a false twin."""

import pytest

from support.environments import install, make_environment

LAYOUTS = {
    "a script's neighbour": ({"bin/helpers.py": "ready = 1\n"}, "bin/run.py", "helpers"),
    "a neighbour of a script in a package": (
        {
            "shop/__init__.py": "",
            "shop/helpers.py": "ready = 1\n",
            "shop/run.py": "import helpers\nif __name__ == '__main__': ...\n",
        },
        "shop/jobs.py",
        "helpers",
    ),
    "a sample project's own packages": (
        {"example_site/__init__.py": "", "example_site/tax/__init__.py": "ready = 1\n"},
        "example_site/tax/views.py",
        "tax",
    ),
    "a namespace package under src": ({"src/acme/tax.py": "ready = 1\n"}, "t/x.py", "acme.tax"),
    "a namespace that two projects fill": (
        {
            "a/pyproject.toml": "",
            "a/src/acme/billing/__init__.py": "",
            "b/pyproject.toml": "",
            "b/src/acme/tax/__init__.py": "ready = 1\n",
        },
        "a/src/acme/billing/due.py",
        "acme.tax",
    ),
    "package_dir in setup.py": (
        {"setup.py": "dict(package_dir={'': 'python'})\n", "python/tax.py": "ready = 1\n"},
        "tests/test_tax.py",
        "tax",
    ),
    "a package in a folder of another name": (
        {
            "pyproject.toml": '[tool.setuptools]\npackage-dir = { tax = "source" }\n',
            "source/__init__.py": "ready = 1\n",
        },
        "tests/test_tax.py",
        "tax",
    ),
    "a conftest's sys.path": (
        {
            "tests/conftest.py": "import sys, pathlib\n"
            "sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / 'lambdas'))\n",
            "lambdas/resize.py": "ready = 1\n",
        },
        "tests/unit/test_resize.py",
        "resize",
    ),
    "Sphinx's conf.py": (
        {
            "docs/conf.py": "import os, sys\nsys.path[:0] = [os.path.abspath('_ext')]\n",
            "docs/_ext/roles.py": "ready = 1\n",
        },
        "docs/build_index.py",
        "roles",
    ),
    "PYTHONPATH in a Makefile": (
        {"Makefile": "run:\n\tPYTHONPATH=$(CURDIR)/common true\n", "common/tax.py": "ready = 1\n"},
        "jobs/due.py",
        "tax",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_reaches_its_modules_and_no_others(project, layout):
    before, path, module = LAYOUTS[layout]
    use = f"""
        from {module} import ready
        from {module} import steady  # expect: unknown-import
        from {module}_tools import ready  # expect: unknown-module
    """
    project.edit({path: use}, before)


def test_a_module_that_nothing_puts_on_the_path_is_suggested_by_its_full_name(project):
    before = {"shop/__init__.py": "", "shop/models.py": "class Order: ...\n"}
    use = "from models import Order  # expect: unknown-module\n"
    assert project.edit({"shop/views.py": use}, before).findings[0].suggestions[0] == "shop.models"


def test_a_path_that_cannot_be_seen_into_excuses_what_runs_after_it(project):
    conftest = """
        import pytest

        @pytest.fixture
        def plugin(monkeypatch, tmp_path):
            monkeypatch.syspath_prepend(tmp_path)
    """
    test = """
        import written_later  # expect: unknown-module

        def test_plugin(plugin):
            import written_later
    """
    script = "import os, sys\nsys.path.append(os.environ['SDK'])\nimport vendor_sdk\n"
    project.edit({"tests/conftest.py": conftest, "tests/test_a.py": test, "bin/run.py": script})


def test_generated_and_compiled_modules(project):
    before = {
        ".gitignore": "*.so\nlocal_settings.py\n",
        "pyproject.toml": '[tool.setuptools_scm]\nwrite_to = "shop/_version.py"\n',
        "CMakeLists.txt": "pybind11_add_module(_core core.cpp)\n",
        "protos/order.proto": "",
        "shop/__init__.py": "",
        "shop/fast.pyx": "",
        "shop/built.cpython-311-x86_64-linux-gnu.so": "",
        "shop/keys.py.example": "",
    }
    use = """
        import local_settings
        from shop import _core, _version, built, fast, keys
        from shop.gen.order_pb2 import Order
        from shop.gen.refund_pb2 import Refund  # expect: unknown-module
        from shop import _kernel  # expect: unknown-import
    """
    project.edit({"shop/use.py": use}, before)


def test_import_hooks_and_other_platforms(project):
    use = """
        import msvcrt
        import os.path
        import sys
        import types
        import winreg
        from collections.abc import Mapping
        from os.path import join
        from requests.packages.urllib3.util import Retry
        from six.moves.urllib.parse import quote
        from os.path import joinpath  # expect: unknown-import
        import os.paths  # expect: unknown-module

        sys.modules["stand_in"] = types.ModuleType("stand_in")
        import stand_in
    """
    project.edit({"use.py": use})


def test_data_is_never_run_but_helpers_beside_it_are(project):
    false = "import no_such_thing"
    project.edit(
        {
            "tests/data/sample.py": false,
            "template/{{cookiecutter.name}}/app.py": false,
            "tests/fixtures/users.py": f"{false}  # expect: unknown-module",
            "tests/test_users.py": "import fixtures.users",
        }
    )


def test_without_an_environment_the_repository_and_the_standard_library_are_checked(project):
    project.python = None
    before = {"shop/__init__.py": "", "alembic/env.py": ""}
    use = """
        import anything_at_all
        from alembic import op
        from os import getcwd, get_cwd  # expect: unknown-import
        from shop import cart  # expect: unknown-import
    """
    project.edit({"use.py": use}, before)


def test_without_an_environment_a_deleted_module_is_missed(project):
    project.python = None
    gone = ["pricing.py", "libs/core/src/acme_core/__init__.py", "six.py", "tools/plots.py"]
    use = """
        import pricing  # expect: unknown-module
        from acme_core import total  # expect: unknown-module
        import six
        import plots
    """
    before = {
        **dict.fromkeys(gone, "total = 1\n"),
        "libs/core/pyproject.toml": '[project]\nname = "acme-core"\n',
        "requirements.txt": "in-house-kit\n",
        "use.py": use,
    }
    report = project.edit(dict.fromkeys(gone), before)
    assert [finding.evidence[-1].path for finding in report.findings] == gone[:2]
    assert "2 errors, 1 not checked; checked what relied on" in project.run("check").stdout


def test_without_an_environment_a_new_dependency_may_replace_a_deleted_module(project):
    project.python = None
    before = {"pricing.py": "", "use.py": "import pricing\n"}
    project.edit(
        {"pricing.py": None, "requirements.txt": "in-house-kit\n"},
        before,
        rules=("unknown-module",),
    )


def test_each_project_of_a_monorepo_has_its_own_environment(project):
    project.python = None
    make_environment(project.root / "api/.venv", "six==1.17.0")
    make_environment(project.root / "jobs/.venv")
    after = {"api/app.py": "import six\n", "jobs/app.py": "import six  # expect: unknown-module\n"}
    project.edit(after, {".gitignore": ".venv\n"})


BACKENDS = {
    "setuptools.build_meta": ("setuptools", '[tool.setuptools]\npackage-dir = {tax = "x/y/tax"}'),
    "hatchling.build": (
        "hatchling",
        '[tool.hatch.build]\npackages = ["x/y/tax"]\ndev-mode-exact = true',
    ),
    "uv_build": ("uv_build", '[tool.uv.build-backend]\nmodule-root = "x/y"'),
    "poetry.core.masonry.api": (
        "poetry-core",
        '[tool.poetry]\npackages = [{include = "tax", from = "x/y"}]',
    ),
    "pdm.backend": ("pdm-backend", '[tool.pdm.build]\npackage-dir = "x/y"'),
}


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_editable_install_from_outside_the_repository(project, tmp_path, backend):
    requirement, layout = BACKENDS[backend]
    library = tmp_path / "tax library"
    (library / "x/y/tax").mkdir(parents=True)
    (library / "x/y/tax/__init__.py").write_text("RATE = 1\n")
    (library / "pyproject.toml").write_text(
        f'[build-system]\nrequires = ["{requirement}"]\nbuild-backend = "{backend}"\n'
        f'[project]\nname = "tax"\nversion = "1"\n{layout}\n'
    )
    project.python = make_environment(tmp_path / "environment")
    install(project.python, "-e", str(library))
    project.edit({"use.py": "from tax import RATE, RATES  # expect: unknown-import\n"})


def test_a_namespace_that_the_project_shares_with_a_dependency(project, tmp_path):
    project.python = make_environment(tmp_path / "environment")
    site = next(project.python.glob("lib/*/site-packages"))
    (site / "verse" / "core").mkdir(parents=True)
    (site / "verse" / "core" / "__init__.py").write_text("RHYME = 1\n")
    code = """
        from verse.core import RHYME
        from verse.core import METRE  # expect: unknown-import
    """
    project.edit({"src/verse/verse.py": "", "src/verse/cli/main.py": code})


def test_siblings_in_a_package_of_test_steps(project):
    files = ("__init__.py", "wrappers.py")
    project.edit(
        {
            **{f"{folder}/{name}": "" for folder in ("tests/steps", "shop") for name in files},
            "tests/steps/login.py": "import wrappers\n",
            "shop/login.py": "import wrappers  # expect: unknown-module\n",
        }
    )
