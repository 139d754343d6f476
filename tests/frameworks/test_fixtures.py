"""pytest fixtures, with real pytest as the judge of which exist."""

import os
import re
import subprocess

from support.environments import environment_with


def fixture(name):
    return f"import pytest\n\n@pytest.fixture\ndef {name}(): ...\n"


BEFORE = {
    "conftest.py": 'pytest_plugins = ["tests.plugin"]\n',
    "tests/__init__.py": "",
    "tests/plugin.py": fixture("from_plugin"),
    "tests/starred.py": fixture("from_star"),
    "tests/unloaded.py": fixture("from_nowhere"),
    "tests/other/conftest.py": fixture("from_sibling"),
    "tests/conftest.py": """
        import pytest
        from tests.starred import *

        @pytest.fixture(name="pantry")
        def pantry_fixture(): ...

        @pytest.fixture
        def shelf(size): ...

        def helper(): ...

        def pytest_generate_tests(metafunc):
            if "generated" in metafunc.fixturenames:
                metafunc.parametrize("generated", [1])
    """,
}
TESTS = """
    import functools
    import unittest
    from unittest.mock import patch
    import pytest
    from hypothesis import given, strategies

    sizes = pytest.mark.parametrize("size", [1])

    def with_user(test):
        return lambda: test(user=1)

    def test_found(pantry, tmp_path, mocker, from_plugin, from_star, generated, optional=1): ...
    def test_invented(stocked_pantry): ...  # expect: unknown-fixture
    def test_by_function_name(pantry_fixture): ...  # expect: unknown-fixture
    def test_undecorated(helper): ...  # expect: unknown-fixture
    def test_sibling(from_sibling): ...  # expect: unknown-fixture
    def test_unloaded(from_nowhere): ...  # expect: unknown-fixture
    def test_of_a_class(own): ...  # expect: unknown-fixture

    @sizes
    @pytest.mark.parametrize(("a", "b"), [(1, 2)])
    def test_parametrized(a, b, shelf): ...

    @pytest.mark.parametrize("a, b", [(1, 2)])
    def test_half_parametrized(a, b, c): ...  # expect: unknown-fixture

    @patch("os.getlogin")
    @patch("os.getpgid", lambda: 1)
    def test_patched(login, pantry): ...

    @patch("os.getlogin")
    def test_patched_too_little(login, process): ...  # expect: unknown-fixture

    @given(strategies.none())
    def test_property(tmp_path_factory, nothing): ...

    @with_user
    def test_decorated(user): ...

    @pytest.mark.usefixtures("pantry", "clean_db")  # expect: unknown-fixture
    def test_marked(): ...

    class Base:
        @pytest.fixture
        def own(self): ...

    @pytest.mark.parametrize("n", [1])
    class TestShelf(Base):
        def test_inherited(self, own, n): ...
        def test_missing(self, n, absent): ...  # expect: unknown-fixture

    class TestCase(unittest.TestCase):
        @patch("os.getlogin")
        def test_unit(self, login): ...
"""


def test_the_same_fixtures_are_missing_as_for_pytest(project):
    project.python = environment_with("pytest==9.2.0", "pytest-mock==3.15.1", "hypothesis")
    report = project.edit({"tests/test_pantry.py": TESTS}, BEFORE)

    python = project.python / ("Scripts" if os.name == "nt" else "bin") / "python"
    run = subprocess.run([python, "-m", "pytest"], cwd=project.root, capture_output=True, text=True)
    missing = re.findall(r"(?m)^E +fixture '(\w+)' not found", run.stdout)
    assert [finding.claim for finding in report.findings] == missing
    assert report.findings[0].suggestions[0] == "pantry"


def test_a_declared_plugin_that_is_not_installed_excuses_only_its_own_fixtures(project):
    test = """
        def test_a(mocker): assert mocker
        def test_b(database): assert database  # expect: unknown-fixture
    """
    report = project.edit({"test_a.py": test}, {"requirements-dev.txt": "pytest-mock\n"})
    assert report.unchecked[0].reason == "pytest-mock is declared but not installed"


def test_an_unfamiliar_plugin_may_have_any_fixture(project):
    test = "def test_a(postgresql): assert postgresql\n"
    assert project.edit({"test_a.py": test}, {"requirements.txt": "pytest-postgresql\n"}).unchecked


def test_renaming_a_fixture_strands_its_tests(project):
    before = {
        "tests/conftest.py": fixture("pantry"),
        "tests/unit/test_a.py": "def test_a(pantry): ...  # expect: unknown-fixture\n",
    }
    report = project.edit({"tests/conftest.py": fixture("full_pantry")}, before)
    assert report.findings[0].evidence[-1].path == "tests/conftest.py"


def test_dropping_a_plugin_strands_its_tests(project):
    before = {
        **BEFORE,
        "tests/test_a.py": "def test_a(from_plugin): ...  # expect: unknown-fixture\n",
    }
    project.edit({"conftest.py": ""}, before)
