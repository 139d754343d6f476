"""What a built-in rule matches, and the look-alikes that it leaves alone."""

from support.project import Project

ONLY = {"rules": ("migration", "deprecated")}


def test_names_match_through_aliases_and_reexports(project):
    project.edit(
        {
            "app/__init__.py": "",
            "app/compat.py": """
                import numpy
                from pydantic import validator  # warn: migration/pydantic-2/validator
                from pydantic import BaseModel as Model
            """,
            "app/models.py": """
                import pydantic as pd
                from pydantic import validator as check
                from pydantic.v1 import BaseModel as Old, validator as old_check
                from . import compat
                from .compat import Model, numpy, validator

                class New(Model):
                    "@validator and np.float_ in a string"
                    @check("a")  # warn: migration/pydantic-2/validator
                    @pd.validator("a")  # warn: migration/pydantic-2/validator
                    @validator("a")  # warn: migration/pydantic-2/validator
                    @compat.validator("a")  # warn: migration/pydantic-2/validator
                    def a(cls, v):
                        return numpy.NaN  # expect: migration/numpy-2/constants

                class Kept(Old):
                    class Config:
                        orm_mode = True

                    @old_check("a")
                    def a(cls, v, validator=print):
                        return validator(Kept().dict())
            """,
        },
        **ONLY,
    )


def test_methods_match_by_the_class_of_their_receiver(project):
    project.edit(
        {
            "models.py": """
                from pydantic import BaseModel

                class User(BaseModel):
                    def copy(self):
                        return super().copy()  # warn: migration/pydantic-2/model-methods

                def load() -> User | None: ...
            """,
            "use.py": """
                import httpx
                import pandas
                from sqlalchemy.orm import Session, sessionmaker
                from models import User, load

                def run(user: User, unknown, db: Session, sql, *frames: pandas.DataFrame):
                    user.dict()  # warn: migration/pydantic-2/model-methods
                    load().json()  # warn: migration/pydantic-2/model-methods
                    user.copy(), unknown.dict(), httpx.get("/").json(), {}.copy()
                    frame = pandas.read_csv("a.csv")
                    frame.append(frame)  # expect: migration/pandas-2/append
                    total = pandas.DataFrame()
                    for row in unknown:
                        total = total.append(row)  # expect: migration/pandas-2/append
                    frame.last, frame.index.append(frame.index), list(frames).append(frame)
                    db.execute("SELECT " + sql)  # expect: migration/sqlalchemy-2/plain-sql
                    db.execute(sql), unknown.execute("SELECT 1")
                    with sessionmaker()() as other:
                        other.execute(  # expect: migration/sqlalchemy-2/plain-sql
                            # The comment and the comma change nothing.
                            "SELECT 'é'",
                        )
            """,
        },
        **ONLY,
    )


def test_code_for_two_versions_passes(project):
    project.edit(
        {
            "compat.py": """
                try:
                    from pydantic.v1 import BaseModel, validator
                except ImportError:
                    from pydantic import BaseModel, validator
            """,
            "both.py": """
                import pydantic, pytest
                from compat import BaseModel, validator

                PYDANTIC_V2 = pydantic.VERSION.startswith("2")

                class Either(BaseModel):
                    class Config:
                        orm_mode = True

                    @validator("a")
                    def a(cls, v):
                        return Either().dict()

                class Branching(pydantic.BaseModel):
                    if not PYDANTIC_V2:
                        class Config:
                            orm_mode = True

                class Doubled(pydantic.BaseModel):
                    model_config = {"orm_mode": True, "from_attributes": True}

                with pytest.warns(DeprecationWarning):
                    Doubled().dict()
            """,
        },
        **ONLY,
    )


def test_a_fault_that_two_validators_see_is_one_finding_with_the_rules_advice(project):
    report = project.edit(
        {
            "a.py": """
                import numpy as np
                import sqlalchemy
                from openai.embeddings_utils import a, b  # expect: migration/openai-1/modules
                from pydantic import BaseSettings  # expect: migration/pydantic-2/settings
                import numpy.lib.function_base  # expect: migration/numpy-2/moved

                class Settings(BaseSettings): ...

                np.float_  # expect: migration/numpy-2/types
                sqlalchemy.MetaData(bind=None)  # expect: migration/sqlalchemy-2/bound-metadata
            """
        }
    )
    assert report.findings[3].suggestions == ("float64",)
    assert report.findings[3].evidence[0].note.startswith("numpy 2.")


def test_root_validator_becomes_before_only_where_it_had_pre(project):
    report = project.edit(
        {
            "a.py": """
                from pydantic import root_validator as root

                @root(pre=True)  # warn: migration/pydantic-2/root-validator-before
                @root(skip_on_failure=True)  # warn: migration/pydantic-2/root-validator-after
                @root  # expect: migration/pydantic-2/root-validator
                def check(cls, values): ...
            """
        }
    )
    modes = [finding.suggestions[0].split('"')[1] for finding in report.findings]
    assert modes == ["before", "after", "after"]


def test_only_new_uses_count(project):
    old = "from pydantic import validator\n\n@validator('a')\ndef a(cls, v): ...\n"
    new = "\n@validator('b')  # warn: migration/pydantic-2/validator\ndef b(cls, v): ...\n"
    project.edit({"a.py": f"# Moved down.\n{old}{new}"}, {"a.py": old})


def test_naming_the_migration_makes_deprecations_errors_and_turns_reviews_on(project):
    code = """
        from pydantic import BaseModel

        class User(BaseModel):
            name: str | None  # warn: migration/pydantic-2/optional-is-required
            tags: list[str | None]

        User(name=None, tags=[]).dict()  # expect: migration/pydantic-2/model-methods
    """
    project.edit({"a.py": code}, {"factlint.toml": 'migrations = ["pydantic-2"]'})
    project.write({"factlint.toml": 'migrations = ["pydantic2"]'})
    done = project.run("check")
    assert (done.returncode, "did you mean pydantic-2?" in done.stderr) == (2, True)


def test_without_an_environment_the_lock_or_the_declaration_decides(tmp_path):
    code = "import pydantic\nclass A(pydantic.BaseModel):\n    model_config = dict(orm_mode=True)"
    marked = f"{code}  # expect: migration/pydantic-2/config-keys\n"
    lock = 'version = 1\n[[package]]\nname = "pydantic"\nversion = "2.5.0"\n'
    Project(tmp_path).edit(
        {"one/a.py": code, "two/a.py": marked, "locked/a.py": marked, "open/a.py": code},
        {
            "one/requirements.txt": "pydantic>=1.10,<2",
            "two/requirements.txt": "pydantic>=2",
            "open/requirements.txt": "pydantic>=1.10",
            "locked/pyproject.toml": '[project]\nname = "a"\ndependencies = ["pydantic"]',
            "locked/uv.lock": lock,
        },
        environ={},
        **ONLY,
    )


def manifest(requires=">=3.9", classifier="3.9", dependencies=""):
    return (
        f'[project]\nname = "a"\nrequires-python = "{requires}"\ndependencies = [{dependencies}]\n'
        f'classifiers = ["Programming Language :: Python :: {classifier}"]\n'
    )


def test_the_standard_library_follows_the_newest_python_that_is_named(project):
    quiet, gone = (
        "from ast import Str",
        "from ast import Str  # expect: migration/python/ast-constants",
    )
    project.edit(
        {
            "floor/a.py": quiet,
            "named/a.py": gone,
            "named/guarded.py": "import sys\nif sys.version_info < (3, 13):\n    import cgi",
            "named/modules.py": "import cgi  # expect: migration/python/cgi\ncgi.test()",
            "named/own/a.py": "import chunk",
            "named/own/chunk.py": "",
            "backport/a.py": "import cgi",
        },
        {
            "floor/pyproject.toml": manifest(),
            "named/pyproject.toml": manifest(classifier="3.14"),
            "backport/pyproject.toml": manifest(classifier="3.14", dependencies='"legacy-cgi"'),
        },
        **ONLY,
    )


def test_adding_a_python_to_the_ci_matrix_strands_what_it_removed(project):
    workflow = """
        jobs:
          test:
            strategy: {matrix: {python: ["3.9", "%s"]}}
            steps: [{uses: actions/setup-python@v5, with: {python-version: "${{ matrix.python }}"}}]
          publish:
            steps: [{uses: actions/setup-python@v5, with: {python-version: "3.9"}}]
    """
    report = project.edit(
        {".github/workflows/ci.yml": workflow % "3.14"},
        {
            ".github/workflows/ci.yml": workflow % "3.11",
            "a.py": "from ast import Str  # expect: migration/python/ast-constants",
            "capped/a.py": "from ast import Str",
            "capped/pyproject.toml": manifest(requires=">=3.9,<3.14"),
        },
        **ONLY,
    )
    assert report.findings[0].evidence[0].note == "CI tests Python 3.14"


def test_anything_marked_deprecated_warns_without_a_pack(project):
    report = project.edit(
        {
            "use.py": """
                import pytest
                from old import Shop, pick, sell

                sell()  # warn: deprecated
                Shop().open()  # warn: deprecated
                Shop().close(), pick(1)
                with pytest.deprecated_call():
                    sell()
            """
        },
        {
            "old.py": """
                from typing import overload
                from typing_extensions import deprecated

                @deprecated("Use trade.")
                def sell(): ...

                @overload
                @deprecated("Pass a string.")
                def pick(key: int): ...
                @overload
                def pick(key: str): ...
                def pick(key): ...

                class Shop:
                    @deprecated("It is always open.")
                    def open(self): ...
                    def close(self):
                        sell()
            """
        },
        **ONLY,
    )
    assert report.findings[0].message == "sell is deprecated: Use trade."


def test_the_standard_library_is_deprecated_as_of_the_environments_python(project):
    project.edit(
        {
            "use.py": """
            import argparse
            import codecs
            import os
            import tempfile

            argparse.FileType("r"), codecs.open(os.devnull), os.popen("true")
            tempfile.mktemp()  # warn: deprecated
            """
        }
    )


def test_a_removed_name_passes_where_it_cannot_fail(project):
    project.edit(
        before={
            "pyproject.toml": """
            [project]
            name = "a"
            classifiers = ["Programming Language :: Python :: 3.14"]
            """
        },
        after={
            "history/0001_initial.py": """
            from django.db import migrations, models

            class Migration(migrations.Migration):
                operations = [migrations.AddField("book", "read", models.NullBooleanField())]
            """,
            "models.py": """
            import asyncio

            from django.db import models

            KNOWN_FIELDS = [models.NullBooleanField()]

            class Book(models.Model):
                read = models.NullBooleanField()  # expect: migration/django/null-boolean-field

            def watch():
                watcher: asyncio.AbstractChildWatcher | None = None
                asyncio.SafeChildWatcher(watcher)  # expect: migration/python/child-watchers
            """,
        },
        # From Python 3.12, the annotation is also deprecated.
        rules=("migration",),
    )


def test_a_removed_name_that_is_put_back(project):
    app = """
        import numpy

        numpy.float_ = float
        numpy.alltrue = lambda values: all(values)
        print(numpy.NaN)  # expect: migration/numpy-2/constants
    """
    project.edit({"app.py": app})
