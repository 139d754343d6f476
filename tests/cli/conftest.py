import pytest

from support.environments import environment_with


@pytest.fixture
def venv(project):
    """Gives the project an environment that git ignores."""
    (project.root / ".git/info").mkdir(exist_ok=True)
    (project.root / ".git/info/exclude").write_text(".venv\n")
    (project.root / ".venv").symlink_to(environment_with("six"))
