"""Values whose declared class, from a library, is not the whole truth."""

import pytest

from support.environments import make_environment

STUBS = """
class Field:
    def __init__(self, name: str) -> None: ...
class _Patched:
    status: int
class Reply:
    status: int
def get() -> _Patched: ...
def post() -> Reply: ...
"""
SOURCE = """
class Field:
    def __init__(self, name, **kwargs):
        self.has_null = "null" in kwargs
class Reply: ...
class Redirect:
    url = ""
"""
STORE = "class Store: ...\ndef current() -> Store: ...\n"
PACKAGES = {
    "web-stubs/__init__.pyi": STUBS,
    "web/__init__.py": SOURCE,
    "store/__init__.py": STORE,
    "store_cloud/__init__.py": "from store import Store as S\nclass Cloud(S):\n    bucket = 1\n",
    "store_disk/__init__.py": "from store import Store\nclass Disk(Store):\n    folder = 1\n",
    "pip/__init__.py": f"{STORE}class Legacy(Store):\n    wheels = 1\n",
}


@pytest.fixture
def user(project, tmp_path_factory):
    project.python = make_environment(tmp_path_factory.mktemp("env"))
    (site,) = project.python.glob("[Ll]ib/**/site-packages")
    for name, text in PACKAGES.items():
        (site / name).parent.mkdir()
        (site / name).write_text(text)
    return project


def test_what_stubs_leave_out(user):
    app = """
        import web

        web.get().url, web.Field("a", null=True)
        web.post().url  # expect: unknown-attribute
        web.Field("a", blank=True)  # expect: unknown-keyword
    """
    user.edit({"app.py": app})


def test_subclasses_in_other_packages(user):
    app = """
        import pip
        import store

        store.current().bucket, pip.current().wheels
        store.current().folder  # expect: unknown-attribute
    """
    user.edit({"app.py": app}, {"settings.py": 'BACKEND = "store_cloud.Cloud"\n'})
