import os

import pytest

pytest.register_assert_rewrite("support")

from support.agent import PATIENT, stop_services  # noqa: E402
from support.environments import PINNED, environment_with  # noqa: E402
from support.project import Project  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def isolated_from_the_machine(tmp_path_factory):
    """No test sees the developer's git settings, caches, environment or CI variables."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    uv_cache = os.environ.get("UV_CACHE_DIR", os.path.expanduser("~/.cache/uv"))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "CONDA_", "PRE_COMMIT", "VIRTUAL_ENV", "CI_")):
                patch.delenv(name)
        for name in ("CI", "GITLAB_CI", "FORCE_COLOR", "NO_COLOR", "UV_PROJECT_ENVIRONMENT"):
            patch.delenv(name, raising=False)
        patch.setenv("UV_CACHE_DIR", uv_cache)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for name in ("CACHE", "CONFIG", "DATA", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        yield


@pytest.fixture(scope="session")
def packages():
    """An environment with the libraries in tests/requirements.txt."""
    return environment_with(*PINNED)


@pytest.fixture
def project(tmp_path, packages):
    return Project(tmp_path / "project", packages)


@pytest.fixture
def hooked(project, tmp_path, monkeypatch):
    """A project for hooks to run in. The services that they start end with the test.

    It takes `monkeypatch` so that a test's own cache folder is still set when they are stopped.
    """
    project.write({"factlint.toml": PATIENT})
    yield project
    stop_services(tmp_path)
