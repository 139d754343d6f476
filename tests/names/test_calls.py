"""Keywords and argument counts."""

import pytest


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_library_keywords(project, engine):
    report = project.edit(
        before={"factlint.toml": f'engine = "{engine}"'},
        after={
            "session.py": """
            import requests

            requests.Session().post("u", follow_redirects=True)  # expect: unknown-keyword
            requests.Session().post("u", allow_redirects=True)
            """,
            "app.py": """
            import json
            import subprocess

            import httpx
            import pandas as pd
            import requests

            httpx.get("u", allow_redirects=True)  # expect: unknown-keyword
            httpx.get("u", follow_redirects=True)
            httpx.Client(proxies={})  # expect: unknown-keyword
            httpx.Client(proxy="u")
            requests.get("u", follow_redirects=True)  # expect: unknown-keyword
            subprocess.run([], capture=True)  # expect: unknown-keyword
            subprocess.run([], capture_output=True, cwd=".")
            sorted([], descending=True)  # expect: unknown-keyword
            pd.DataFrame().sort_values("a", descending=True)  # expect: unknown-keyword
            pd.DataFrame().sort_values("a", ascending=False).assign(zork=1)
            json.dumps({}, cls=json.JSONEncoder, indent=1), dict(zork=1), "{zork}".format(zork=1)
            """,
        },
    )
    assert report.findings[0].message == "httpx.get() has no parameter allow_redirects"
    assert report.findings[0].suggestions[0] == "follow_redirects"


def test_constructors_made_from_fields(project):
    project.edit(
        {
            "app.py": """
        import dataclasses
        from typing import NamedTuple, TypedDict

        import attrs
        import pytest
        from pydantic import BaseModel, ConfigDict, Field, ValidationError
        from pydantic.alias_generators import to_camel
        from pydantic_settings import BaseSettings

        @dataclasses.dataclass
        class Point:
            x: int

        @dataclasses.dataclass
        class Point3(Point):
            z: int = 0

        @attrs.define
        class Meter:
            _budget: int

        class Pair(NamedTuple):
            left: int

        class Row(TypedDict):
            key: int

        class User(BaseModel):
            name: str = Field("", alias="login")

        class Camel(BaseModel):
            model_config = ConfigDict(alias_generator=to_camel)
            first_name: str = ""

        class Loose(BaseModel, extra="allow"):
            pass

        class Settings(BaseSettings):
            port: int = 1

        Point3(x=1, z=2), Meter(budget=1), Pair(left=1), Row(key=1), User(login="a")
        Camel(firstName="a"), Loose(anything=1), Settings(_env_file=None, port=2), Settings()
        Point3(x=1, y=2)  # expect: unknown-keyword
        Meter(limit=1)  # expect: unknown-keyword
        Pair(right=1)  # expect: unknown-keyword
        Row(key=1, value=1)  # expect: unknown-keyword
        User(email="a")  # expect: unknown-keyword
        Settings(host="a")  # expect: unknown-keyword
        Point3(z=1)  # expect: wrong-arguments
        Pair(1, 2)  # expect: wrong-arguments
        with pytest.raises(ValidationError):
            User(email="a")
        """
        }
    )


def test_kwargs_is_followed_only_while_it_is_passed_on(project):
    project.edit(
        {
            "app.py": """
        from unittest.mock import MagicMock, Mock

        def target(size=0): ...
        def forwards(**kwargs):
            kwargs.pop("extra", None)
            return target(**kwargs)
        def stores(**kwargs):
            return kwargs
        def ignores(**kwargs): ...

        class Base:
            def __init__(self, size=0): ...
        class Child(Base):
            def __init__(self, colour="", **kwargs):
                super().__init__(**kwargs)

        forwards(size=1, extra=2), stores(width=1), ignores(width=1), Child(colour="", size=1)
        MagicMock(spec=Base, width=1), Mock(width=1)
        forwards(width=1)  # expect: unknown-keyword
        Child(width=1)  # expect: unknown-keyword
        """
        }
    )


def test_decorators_and_overrides(project):
    project.edit(
        {
            "app.py": """
        import functools

        import click

        def logged(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper

        def with_session(function):
            @functools.wraps(function)
            def wrapper(*args, retries=0, **kwargs):
                return function("session", *args, **kwargs)
            return wrapper

        @logged
        def plain(size): ...
        @with_session
        def query(session, size): ...
        @functools.cache
        def cached(size): ...
        @click.command()
        def main(verbose): ...

        class Base:
            def run(self): ...
        class Child(Base):
            def run(self, fast=False): ...

        def use(job: Base):
            plain(size=1), query(1, retries=2), main(standalone_mode=False), main()
            job.run(fast=True)
            plain(width=1)  # expect: unknown-keyword
            query(1, attempts=2)  # expect: unknown-keyword
            cached(width=1)  # expect: unknown-keyword
            job.run(slow=True)  # expect: unknown-keyword
        """
        }
    )


def test_keywords_on_receivers_of_unknown_type(project):
    project.edit(
        {
            "app.py": """
        class Mailer:
            def send_zork(self, subject=""): ...

        def use(mailer, template):
            mailer.send_zork(subject="a")
            mailer.send_zork(zork_subject="a")  # expect: unknown-keyword
            template.render(zork_title="a")
        """
        }
    )


def test_a_near_miss_that_kwargs_swallows(project):
    project.edit(
        {
            "app.py": """
        import argparse

        import flask
        import pytest

        def draw(colour=None, **style):
            return style

        draw(colour="red", zork_width=1), flask.url_for("a", zork_page=1)
        draw(colour_zork="red")  # expect: unknown-keyword
        draw(colour_depth=1), draw()["colour_depth"]
        flask.Flask("a").add_url_rule("/", view_func_ref=draw)  # expect: unknown-keyword
        argparse.ArgumentParser().add_argument("-a", choices_list=[])  # expect: unknown-keyword
        pytest.mark.zork_slow, pytest.mark.parametrize
        pytest.mark.parametrize_all  # expect: unknown-attribute
        """
        }
    )


def test_what_is_called_may_not_be_what_it_seems(project):
    project.edit(
        {
            "app.py": """
        import collections
        import functools

        class Legacy:
            def __init__(self, schema): ...

        class Config:
            def __new__(cls, *args, **kwargs):
                return Legacy(*args, **kwargs)

            def __init__(self): ...

        Config(schema=1)

        Pair = collections.namedtuple("Pair", "left, right")
        Pair(left=1, right=2)
        Pair(left=1, other=2)  # expect: unknown-keyword

        class Menu:
            @functools.cached_property
            def item_class(self):
                return dict

            def plain(self): ...

            def build(self, page):
                self.item_class(icon="a")
                self.plain(icon="a")  # expect: unknown-keyword
                page.tags = ["a"]
                page.tags.count(), page.tags.first()
                ["a"].count()  # expect: wrong-arguments
        """
        }
    )


def test_calls_that_cannot_bind(project):
    report = project.edit(
        {
            "app.py": """
        import os

        def connect(host, port, *, timeout=1): ...

        class Pool:
            def take(self, count): ...

        def use(arguments):
            connect("db", 1), connect(*arguments), Pool().take(1), Pool.take(Pool(), 1)
            connect("db")  # expect: wrong-arguments
            connect("db", 1, 2)  # expect: wrong-arguments
            connect("db", 1, host="db")  # expect: wrong-arguments
            Pool().take()  # expect: wrong-arguments
            os.getcwd("x")  # expect: wrong-arguments
            connect("db", "a port of the wrong type")
            try:
                connect("db")
            except TypeError:
                pass
        """
        }
    )
    assert report.findings[0].message == "connect() needs port"
    assert report.findings[0].suggestions == ("connect(host, port, *, timeout=...)",)


def test_a_new_required_parameter_strands_callers(project):
    project.edit(
        before={
            "db.py": "def connect(host): ...\ndef close(host): ...\n",
            "app.py": "import db\ndb.connect('a')  # expect: wrong-arguments\ndb.close('a')\n",
        },
        after={"db.py": "def connect(host, port): ...\ndef close(host, port=1): ...\n"},
    )


def test_real_words_that_a_librarys_kwargs_would_swallow(project):
    project.edit(
        {
            "app.py": """
        import dataclasses
        import functools
        import json

        import click
        import flask
        import requests
        from django import forms
        from django.http import JsonResponse
        from fastapi import FastAPI
        from fastapi.middleware.cors import CORSMiddleware

        @dataclasses.dataclass
        class Box:
            size: int

        class Exclusive(click.Option):
            def __init__(self, *names, excludes=None, **options):
                super().__init__(*names, **options)

        app = flask.Flask(__name__)
        app.route("/", method=["GET"])  # expect: unknown-keyword
        app.route("/", methods=["GET"], endpoint="home", strict_slashes=False)
        JsonResponse({}, status_code=400)  # expect: unknown-keyword
        JsonResponse({}, status=400)
        forms.CharField(blank=True)  # expect: unknown-keyword
        forms.EmailField(required=False)
        click.option("--n", excludes="m")  # expect: unknown-keyword
        click.option("--n", cls=Exclusive, excludes="m")
        click.option("--n", default=1, show_default=True)
        json.dumps({}, pretty=True)  # expect: unknown-keyword
        requests.Session().get("u", retries=3)  # expect: unknown-keyword
        {}.get("a", default=1)  # expect: unknown-keyword
        functools.partial(Box, width=1)  # expect: unknown-keyword
        functools.partial(Box, size=1)
        dataclasses.replace(Box(1), width=2)  # expect: unknown-keyword
        dataclasses.replace(Box(1), size=2)
        FastAPI().add_middleware(CORSMiddleware, allowed_origins=[])  # expect: unknown-keyword
        FastAPI().add_middleware(CORSMiddleware, allow_origins=[])
        """
        }
    )


def test_a_new_required_field_strands_the_makers_of_a_model(project):
    models = """
        import attrs
        from pydantic import BaseModel, model_validator

        class User(BaseModel):
            name: str
            {field}

        class Filled(BaseModel):
            name: str
            {field}

            @model_validator(mode="before")
            @classmethod
            def fill(cls, data):
                return {{"age": 1, **data}}

        @attrs.define
        class Meter:
            name: str
            {field}
        """
    project.edit(
        before={
            "models.py": models.format(field=""),
            "use.py": """
            from models import Filled, Meter, User

            User(name="a")  # expect: wrong-arguments
            User(name="a", age=1)
            Filled(name="a")
            try:
                user = User(name="a")
            except ValueError:
                pass
            Meter("a")  # expect: wrong-arguments
            """,
        },
        after={"models.py": models.format(field="age: int")},
    )


def test_stand_ins_and_retries_for_other_installations(project):
    project.edit(
        {
            "app.py": """
        from typing import TYPE_CHECKING

        from django.http import HttpResponse

        if TYPE_CHECKING:
            class User:
                id: int

        def respond(model: "type[User]"):
            model.objects, model.zorkmids  # expect: unknown-attribute
            try:
                return HttpResponse("", content_type="text/csv")
            except TypeError:
                return HttpResponse("", mimetype="text/csv")

        HttpResponse("", mimetype="text/csv")  # expect: unknown-keyword
        """
        }
    )


def test_a_class_whose_name_is_rebound_to_its_instance(project):
    api = """
        class Api:
            def fetch(self, url): ...

        class Store:
            def fetch(self, url): ...

        Store = Store()
        Store.fetch("a")
    """
    code = """
        import api
        from api import Api, Store

        Api = Api()

        def run():
            Api.fetch("a"), Store.fetch("a")
            api.Api.fetch("a")  # expect: wrong-arguments
    """
    project.edit({"api.py": api, "main.py": code})


def test_the_keys_of_an_unpacked_dictionary_are_keywords(project):
    project.edit(
        before={"shop.py": "class Order:\n    def __init__(self, size=0, note=''): ...\n"},
        after={
            "app.py": """
            from shop import Order

            DEFAULTS = {"size": 1, "colour": "red"}  # expect: unknown-keyword
            Order(**DEFAULTS), Order(**{"size": 1})
            Order(**dict(notes=""))  # expect: unknown-keyword

            def trimmed():
                fields = {"size": 1, "colour": "red"}
                del fields["colour"]
                return Order(**fields)
            """
        },
    )


def test_a_renamed_parameter_strands_a_dictionary(project):
    shop = "def order({}=0): ...\n"
    caller = 'import shop\nfields = {"size": 1}  # expect: unknown-keyword\nshop.order(**fields)\n'
    project.edit(
        before={"shop.py": shop.format("size"), "app.py": caller},
        after={"shop.py": shop.format("count")},
    )


def test_a_fixture_that_gives_a_factory(project):
    project.edit(
        {
            "test_app.py": """
            import pytest

            @pytest.fixture
            def make_user():
                def make(name=""): ...
                return make

            def test_it(make_user):
                make_user(name="a")
                make_user(zork_role="a")  # expect: unknown-keyword
            """
        }
    )


def test_calls_that_only_a_stub_or_one_version_refuses(project):
    project.edit(
        {
            "app.py": """
            import argparse
            import dataclasses
            import unittest

            from pydantic import Field

            @dataclasses.dataclass
            class Spec:
                size: int = 0

            class Base:
                def __init__(self, size=0): ...

            class Child(Base):
                def __init__(self):
                    parent = super()
                    parent.__init__(size=1)

                def changed(self, old, new): ...

                def notify(self):
                    try:
                        self.changed(1, 2)
                    except TypeError as error:
                        if "positional" in str(error):
                            self.changed(1)
                    self.changed(1)  # expect: wrong-arguments

                def __repr__(self):
                    return "{self}".format(self=self)

            unittest.SkipTest("no server", OSError())
            Field(example=1)  # warn: migration/pydantic-2/renamed-field-keywords
            Field(zork_example=1)  # expect: unknown-keyword
            parser = argparse.ArgumentParser()
            parser.add_argument("-a", "--all", action="count")
            parser.add_argument("-b", "--ball", with_action="count")  # expect: unknown-keyword
            Spec(width=1)  # expect: unknown-keyword
            if "width" in {field.name for field in dataclasses.fields(Spec)}:
                Spec(width=1)
            """
        }
    )


def test_a_function_that_its_stub_describes_as_a_callable_constant(project):
    project.edit(
        {
            "arrays.py": """
        import numpy as np

        np.zeros(3, dtype=float, order="C"), np.add(1, 2, where=True, casting="safe")
        np.zeros(3, type=float)  # expect: unknown-keyword
        """
        }
    )


def test_kwargs_that_serve_only_an_extension(project):
    project.edit(
        {
            "app.py": """
        import argparse
        from sqlalchemy import Column, Integer
        from sqlalchemy.orm import mapped_column

        def build(custom):
            parser = argparse.ArgumentParser()
            parser.add_argument("-a", help="x", nargs=1, metavar="A", dest="b", required=True)
            parser.add_argument("-b", action=custom, description="x")
            parser.add_argument("-c", description="x")  # expect: unknown-keyword
            Column(Integer, nullable=True, sqlite_on_conflict_unique="IGNORE")
            Column(Integer, null=True)  # expect: unknown-keyword
            mapped_column(primary=True)  # expect: unknown-keyword
        """
        }
    )


def test_a_name_that_is_both_a_function_and_a_class(project):
    code = """
        def plain(): ...

        if input():
            def make(): ...
        else:
            class make:
                def __init__(self, size): ...

        make(1), make()
        plain(1)  # expect: wrong-arguments
    """
    project.edit({"app.py": code})


def test_an_override_may_take_more_than_its_caller_declares(project):
    project.edit(
        {
            "net.py": """
        import requests

        class Session(requests.Session):
            def request(self, method, url, agent="", **options):
                return super().request(method, url, **options)

        Session().get("/", agent="a")
        requests.Session().get("/", agent_name="a")  # expect: unknown-keyword
        """
        }
    )


def test_a_near_miss_given_to_a_protocol_or_a_callable_object(project):
    project.edit(
        {
            "runs.py": """
        from typing import Protocol

        class Runner(Protocol):
            def __call__(self, line, strict=False): ...
            def write(self, show_zork=True): ...

        def start(run: Runner):
            run("a", strict=True), run("a", quux_level=1), run.write(show_zork=False)
            run("a", strict_zork=True)  # expect: unknown-keyword
            run.write(zork_show=False)  # expect: unknown-keyword
        """
        }
    )


def test_what_a_hook_serves_is_not_its_namesake(project):
    project.edit(
        {
            "tests/test_net.py": """
        import pytest

        def wobbly(test):
            return pytest.mark.wobbly(zork_runs=5)(test)

        def use(helpers):
            helpers.wobbly(zork_runs=5)  # expect: unknown-keyword
        """
        }
    )
