"""Attributes and methods: each invention beside its nearest valid twin."""

import pytest

PYRIGHT = {"factlint.toml": 'engine = "pyright"'}


@pytest.mark.parametrize("settings", [{}, PYRIGHT], ids=["ty", "pyright"])
def test_known_receivers(project, settings):
    report = project.edit(
        before=settings,
        after={
            "app.py": """
            import os
            from pathlib import Path

            import httpx

            def fetch(url, items: list[str], path: Path):
                response = httpx.get(url)
                response.status  # expect: unknown-attribute
                response.status_code
                httpx.Client().get(url).ok  # expect: unknown-attribute
                httpx.Client().get(url).is_success
                items.push("x")  # expect: unknown-attribute
                items.append("x")
                path.makedirs()  # expect: unknown-attribute
                path.mkdir()
                (path / "a").mkdirs()  # expect: unknown-attribute
                "😀".length, os.get_cwd()  # expect: unknown-attribute expect: unknown-attribute
                os.getcwd()
                os.nothing_here  # type: ignore  # ty: ignore  # expect: unknown-attribute
            """
        },
    )
    status = report.findings[0]
    assert (status.span.column, status.suggestions[0]) == (14, "status_code")
    assert "Path has no attribute mkdirs" in [finding.message for finding in report.findings]
    assert status.evidence[0].note == "httpx 0.29.0"
    assert status.evidence[0].path.endswith("httpx/_models.py")
    assert [f.span.column for f in report.findings if f.claim == "get_cwd"] == [20]


def test_the_projects_own_analyser_settings_do_not_blind_the_screen(project):
    project.edit(
        before={
            "ty.toml": '[rules]\nmissing-attribute = "ignore"\n[src]\nexclude = ["dist"]',
            "pyrightconfig.json": '{"typeCheckingMode": "off"}',
        },
        after={
            "dist/app.py": """
            from typing import no_type_check

            @no_type_check
            def first(items: list):
                return [].lower()  # expect: unknown-attribute
            """
        },
    )


def test_modules_whose_getattr_serves_a_fixed_set(project):
    project.edit(
        {
            "kit.py": """
        _MOVED = {"old_name": "new_name"}
        new_name = 1

        def __getattr__(name):
            if name in _MOVED:
                return globals()[_MOVED[name]]
            raise AttributeError(name)
        """,
            "anything.py": "def __getattr__(name):\n    return name.upper()\n",
            "app.py": """
        import click
        import httpx
        import numpy as np
        import pydantic

        import anything
        import kit

        click.option_all  # expect: unknown-attribute
        click.Choices  # expect: unknown-attribute
        click.option, click.MultiCommand
        np.arrange  # expect: unknown-attribute
        np.arange, np.linalg.norm, np.float128
        httpx.fetch  # expect: unknown-attribute
        pydantic.Validator  # expect: unknown-attribute
        pydantic.BaseModel, pydantic.Field
        kit.append  # expect: unknown-attribute
        kit.old_name, anything.whatever_you_like
        """,
        }
    )


def test_receivers_of_unknown_type(project):
    report = project.edit(
        {
            "shop.py": """
        class Basket:
            def total_price(self):
                return 0
        """,
            "app.py": """
        def report(basket, text):
            basket.total_price()
            basket.total_price_sum()  # expect: unknown-attribute
            grand_sum = basket.grand_sum  # expect: unknown-attribute
            print(dict(net_sum=basket.net_sum))  # expect: unknown-attribute
            text.split_lines_now()  # expect: unknown-attribute
            return text.splitlines(), grand_sum
        """,
        }
    )
    assert report.findings[0].suggestions[0] == "total_price"


def test_borrowed_names_on_untyped_results_and_fixtures(project):
    project.edit(
        {
            "conftest.py": """
            import httpx
            import pytest

            @pytest.fixture
            def client():
                yield httpx.Client()
            """,
            "test_app.py": """
            import httpx

            def connect():
                return httpx.Client()

            def either(flag):
                return httpx.Client() if flag else flag

            def test_it(client, monkeypatch):
                client.get("/").status_code, connect().close(), either(1).mount
                client.get("/").ok  # expect: unknown-attribute
                connect().mount  # expect: unknown-attribute
                client.get("/", zork_retries=1)  # expect: unknown-keyword
                monkeypatch.setenv("A", "b")
                monkeypatch.getenv("A")  # expect: unknown-attribute
            """,
        }
    )


def test_values_that_may_have_any_member(project):
    project.commit(
        {"pyproject.toml": '[project]\nname = "a"\ndependencies = ["not-here", "pytest"]'}
    )
    project.edit(
        {
            "remote.py": """
        import not_here

        def connect():
            return not_here.Client()
        """,
            "app.py": """
        import json
        import xmlrpc.client
        from types import SimpleNamespace
        from unittest.mock import MagicMock

        import pytest

        from remote import connect

        class Record:
            def __init__(self, data):
                for key, value in data.items():
                    setattr(self, key, value)

        class Closed:
            def __init__(self, data):
                self.data = data

        def use(text, fake):
            connect().zork_frobnicate()
            xmlrpc.client.ServerProxy(text).zork_service.zork_method()
            MagicMock().zork_part.zork_inner
            fake.zork_send.return_value = 1
            Record(json.loads(text)).zork_field
            Closed(json.loads(text)).zork_field  # expect: unknown-attribute
            SimpleNamespace(**json.loads(text)).zork_value
            pytest.mark.zork_slow
        """,
        }
    )


def test_members_that_come_from_elsewhere(project):
    project.edit(
        {
            "app.py": """
        import ast
        import logging

        from django.core import mail
        from django.http import HttpRequest
        from flask import current_app

        class Shape:
            def describe(self):
                return self.corners, self.lower()  # expect: unknown-attribute

        class Square(Shape):
            corners = 4

        class Greets:
            def greet(self):
                return self.nickname

        class Named:
            nickname = "x"

        class Host(Greets, Named):
            pass

        class ViewMixin:
            def user(self):
                return self.request, self.zork_request  # expect: unknown-attribute

        class Bare:
            pass

        def label(thing: Bare):
            thing.tagged = True

        def use(shape: Shape, bare: Bare, node: ast.AST, log: logging.Handler, ask: HttpRequest):
            shape.corners, bare.tagged, node.id, log.baseFilename, ask.user, mail.outbox
            current_app._get_current_object()
            Shape().corners  # expect: unknown-attribute
            bare.corners  # expect: unknown-attribute
        """
        }
    )


def test_class_decorators(project):
    project.edit(
        {
            "app.py": """
        def labelled(cls):
            cls.label = cls.__name__
            return cls

        def filled(cls):
            for name in ("lower", "upper"):
                setattr(cls, name, None)
            return cls

        @labelled
        class Plain: ...

        @filled
        class Full: ...

        Plain().label, Full().lower
        Plain().lower  # expect: unknown-attribute
        """
        }
    )


def test_values_that_other_code_hands_over(project):
    project.commit(
        {"pyproject.toml": '[project]\nname = "a"\ndependencies = ["django", "not-here"]'}
    )
    project.edit(
        {
            "shop/__init__.py": "",
            "shop/sso/__init__.py": "",
            "shop/sso/views.py": "import not_here\n",
            "shop/sso/provider.py": "def uid(data):\n    return data.zork_name_id()\n",
            "shop/users.py": "def uid(row):\n    row.zork_id()  # expect: unknown-attribute\n",
            "shop/state.py": "def bind(request, key):\n    setattr(request, key, {})\n",
            "shop/views.py": """
        from django.http import HttpRequest

        from shop.state import bind

        def view(request: HttpRequest, cache, monkeypatch):
            bind(request, "zork_session")
            monkeypatch.setattr(type(cache), "get", None)
            request.zork_session
            request.zork_basket  # expect: unknown-attribute
        """,
        }
    )


def test_names_that_only_look_false(project):
    project.edit(
        {
            "kit/__init__.py": """
        from kit.moves import moved

        def __getattr__(name):
            return moved({"old_name": "new_name"}, name)
        """,
            "kit/moves.py": """
        def moved(table, name):
            if new_name := table.get(name):
                return new_name
            raise AttributeError(name)
        """,
            "kit/query.py": "class Query: ...\nKind = type[Query]\n",
            "kit/text_py2.py": "TEXT = unicode\n",
            "kit/text_py3.py": "TEXT = unicode  # expect: undefined-name\n",
            "kit/use.py": """
        from __future__ import annotations

        import sys

        import kit
        from kit import query, text_py3

        if sys.version_info < (3,):
            from kit import text_py2

        class Field:
            query: query.Kind = query.Query

        kit.old_name
        kit.append  # expect: unknown-attribute
        """,
        }
    )


def test_comparisons_and_tried_submodules(project):
    project.edit(
        {
            "app.py": """
        import httpx

        class Table:
            def __eq__(self, other) -> bool: ...

        (Table() == Table()).all()
        try:
            import httpx._zork

            httpx._zork.version
            httpx._zorks  # expect: unknown-attribute
        except Exception:
            pass
        """
        }
    )


def test_models_and_enums_are_closed(project):
    project.edit(
        {
            "app.py": """
        import enum

        import pandas as pd
        from pydantic import BaseModel, ConfigDict

        class Colour(enum.Enum):
            RED = 1

        class User(BaseModel):
            name: str

        class Loose(BaseModel):
            model_config = ConfigDict(extra="allow")

        Colour.RED.value, Colour.__members__
        Colour.BLUE  # expect: unknown-attribute
        User(name="a").name, User.model_fields
        User(name="a").email  # expect: unknown-attribute
        Loose().email
        frame = pd.DataFrame({})
        frame.zork_column.sum()
        frame.zork_method()  # expect: unknown-attribute
        """
        }
    )


def test_guards(project):
    project.edit(
        {
            "compat.py": "import sys\nNEW = sys.version_info >= (3, 13)\nDEBUG = True\n",
            "app.py": """
        import contextlib
        import math
        import os

        import httpx
        import pytest

        from compat import DEBUG, NEW

        def use(response: httpx.Response):
            if NEW:
                math.fma(1, 2, 3)
            if DEBUG:
                math.zork(1, 2, 3)  # expect: unknown-attribute
            if httpx.__version__ < "0.20":
                httpx.zork_old
            if hasattr(response, "zork"):
                response.zork
                os.zork_other  # expect: unknown-attribute
            try:
                os.zork
            except AttributeError:
                pass
            try:
                os.zork  # expect: unknown-attribute
            except Exception:
                pass
            with contextlib.suppress(AttributeError), open(os.devnull):
                os.zork
            with pytest.raises(AttributeError):
                os.zork
        """,
        }
    )


def test_a_renamed_method_strands_typed_and_untyped_callers(project):
    report = project.edit(
        before={
            "store.py": "class Store:\n    def load_zorks(self):\n        return []\n",
            "typed.py": "import store\nstore.Store().load_zorks()  # expect: unknown-attribute\n",
            "untyped.py": "def use(store):\n    store.load_zorks()  # expect: unknown-attribute\n",
        },
        after={"store.py": "class Store:\n    def fetch_zorks(self):\n        return []\n"},
    )
    for finding in report.findings:
        assert finding.stranded
        assert finding.suggestions[0] == "fetch_zorks"
        assert (finding.evidence[-1].path, finding.evidence[-1].line) == ("store.py", 2)


def test_a_rename_strands_an_untouched_function_of_the_same_file(project):
    text = """
    class Store:
        def {}(self): ...

    def old_fault(store):
        return store.zork_never

    def use(store):
        return store.load_zorks()  # expect: unknown-attribute
    """
    project.edit(
        before={"app.py": text.format("load_zorks")}, after={"app.py": text.format("get_zorks")}
    )


def test_a_changed_return_type_reaches_an_untouched_function(project):
    text = """
    def load() -> {}: ...

    DATA = load()

    def use():
        return DATA.keys()  # expect: unknown-attribute
    """
    project.edit(before={"app.py": text.format("dict")}, after={"app.py": text.format("list")})


def test_without_an_environment_only_known_receivers_are_judged(project):
    project.python = None
    report = project.edit(
        {
            "app.py": """
        import os

        def use(thing):
            thing.zork_member
            os.zork_member  # expect: unknown-attribute
        """
        }
    )
    assert report.environment_missing


def test_values_that_have_more_than_their_annotation_says(project):
    project.edit(
        before={
            "optional.py": """
            try:
                from uninstalled_plots import Axes
            except ImportError:
                pass
            """
        },
        after={
            "plot.py": """
            from optional import Axes

            def draw(axes: "Axes"):
                return axes.zorkmid_extent()
            """,
            "app.py": """
            import logging
            from urllib.error import URLError

            import pandas as pd
            from pydantic import create_model

            class Bag(dict):
                def __getattr__(self, name):
                    return self[name]

                def copy(self) -> dict:
                    return Bag(self)

            class RatingField:
                def attach(self, cls):
                    cls.add_to_class("get_%s_name" % type(self).__name__.lower(), None)

            def read(frame: pd.DataFrame, record: logging.LogRecord, pair: tuple, bag: Bag, model):
                logging.error("", extra={"tenant_ref": 1})
                print(record.tenant_ref, record.tenant_zork)  # expect: unknown-attribute
                for row in frame.itertuples():
                    print(row.unseen_column)
                print(pair.unseen_column)  # expect: unknown-attribute
                print(create_model("M", zork_level=(int, 1))().zork_level)
                print(bag.copy().tenant_ref, model.get_ratingfield_name())
                frame.groupby("a").agg(zork_total=("b", "sum"))
                try:
                    print(model)
                except URLError as error:
                    error.read()
                    error.status_code  # expect: unknown-attribute
            """,
        },
    )


def test_a_read_that_already_belied_an_annotation_may_be_repeated(project):
    before = "def parse(response: dict):\n    print(response.choices)\n"
    added = "    print(response.choices[0])\n    response.usage  # expect: unknown-attribute\n"
    project.edit({"model.py": before + added}, {"model.py": before})


def test_a_submodule_is_not_what_its_package_s_hook_returns(project):
    package = """
        from .core import Error

        def __getattr__(name: str) -> type[Error]:
            if name == "Eror":
                return Error
            raise AttributeError(name)
    """
    before = {
        "lib/__init__.py": package,
        "lib/core.py": "import lib.threads\nclass Error: ...\n",
        "lib/threads.py": "def run_sync(): ...\n",
    }
    code = (
        "import lib\nlib.threads.run_sync()\nlib.threads.run_zork()  # expect: unknown-attribute\n"
    )
    project.edit({"main.py": code}, before)


def test_names_that_a_librarys_dynamism_would_hide(project):
    project.edit(
        {
            "app.py": """
        import pandas as pd
        from fastapi import status
        from PIL import Image

        Image.ANTIALIAS  # expect: unknown-attribute
        Image.LANCZOS
        status.HTTP_404_NOTFOUND  # expect: unknown-attribute
        status.HTTP_404_NOT_FOUND

        frame = pd.read_csv(input())
        frame.sort("price")  # expect: unknown-attribute
        frame.unique()  # expect: unknown-attribute
        frame.sort_values("price"), frame.plot(), frame.agg("sum"), frame.price.sum()
        frame["price"].iteritems()  # expect: migration/pandas-2/methods
        frame["price"].items()
        frame[frame.price > 0].append(frame)  # expect: migration/pandas-2/append
        row = frame.xs(0)
        row.tolist()

        def flatten(table: pd.DataFrame):
            table = table.to_numpy()
            return table.reshape(-1)

        def grow(rows, row):
            rows.append(row)
            rows.append(row, ignore_index=True)  # expect: migration/pandas-2/append
        """
        }
    )


def test_containers_that_replace_a_class_default(project):
    project.edit(
        {
            "views.py": """
        class View:
            permissions: list[str] = []
            columns = []

            def __init__(self, fresh):
                self.rows = []
                if fresh:
                    self.permissions = set()
                if fresh > 1:
                    self.permissions.add("read")

            def show(self):
                self.permissions.add("show"), self.columns.keys()
                self.rows.add(1)  # expect: unknown-attribute
        """
        }
    )


def test_a_librarys_proxy_has_the_members_of_what_it_stands_for(project):
    project.edit(
        {
            "views.py": """
        from flask import request

        request.json, request._get_current_object()
        request.json_body  # expect: unknown-attribute
        """
        }
    )


def test_what_a_context_manager_gives_is_not_the_manager(project):
    project.edit(
        {
            "app.py": """
        import tempfile

        print(tempfile.TemporaryDirectory().name)
        with tempfile.TemporaryDirectory() as folder:
            print(folder.name)  # expect: unknown-attribute
        """
        }
    )


def test_members_that_a_method_sets_from_its_keywords(project):
    project.edit(
        {
            "pages.py": """
        import jinja2

        environment = jinja2.Environment(extensions=["jinja2.ext.i18n"])
        environment.install_gettext_translations(None)
        environment.install_translations(None)  # expect: unknown-attribute
        """
        }
    )


def test_a_lazy_annotation_may_name_what_another_python_has(project):
    project.edit(
        {
            "visitor.py": """
        from __future__ import annotations
        import ast

        def visit(node: ast.TemplateStr) -> ast.TypeAlias: ...
        def leave(node: ast.TypeStatement): ...  # expect: unknown-attribute
        """
        }
    )


def test_a_hook_in_a_tools_settings_gets_the_tools_objects(project):
    hook = "def setup(app):\n    app.add_crossref_type()"
    project.edit(
        {
            "docs/conf.py": f"{hook}\n",
            "shop/__init__.py": f"{hook}  # expect: unknown-attribute\n",
        }
    )


def test_a_descriptor_that_only_sets(project):
    project.edit(
        {
            "graph.py": """
        class Resetter:
            def __set__(self, owner, value):
                owner.__dict__["nodes"] = value

        class Graph:
            nodes = Resetter()

            def first(self):
                return self.nodes.get(0), self.nodes.get_zork(0)  # expect: unknown-attribute
        """
        }
    )


def test_a_named_tuple_that_is_annotated_as_a_plain_one(project):
    project.edit(
        {
            "clock.py": """
        from collections import namedtuple

        State = namedtuple("State", ("is_due", "wait"))

        def state() -> tuple[bool, int]:
            return State(True, 1)

        state().is_due
        state().is_set  # expect: unknown-attribute
        """
        }
    )


def test_a_large_family_is_read_for_a_name_that_some_class_has(project):
    heirs = {
        f"shop/kind_{n}.py": f"from shop import Item\n\nclass Kind{n}(Item):\n    size_{n} = 1\n"
        for n in range(8)
    }
    use = """
        from shop import Item

        def show(item: Item):
            item.size_7
            item.size_zork  # expect: unknown-attribute
    """
    report = project.edit({"use.py": use}, {"shop/__init__.py": "class Item: ...\n", **heirs})

    assert report.findings[0].message == "Item has no attribute size_zork"


def test_metaclasses_and_decorators_that_add_nothing(project):
    project.edit(
        before={
            "makers.py": """
            from typing import overload

            class Singleton(type):
                def __call__(cls, *args):
                    cls._instance = getattr(cls, "_instance", None) or super().__call__(*args)
                    return cls._instance

            class Filling(type):
                def __new__(mcs, name, bases, body):
                    return super().__new__(mcs, name, bases, {**body, **vars(Donor)})

            class FillingSingleton(Filling, Singleton): ...

            class Donor:
                def give(self): ...

            @overload
            def shown(cls: type) -> type: ...
            @overload
            def shown(cls: None) -> None: ...
            def shown(cls):
                cls.__repr__ = lambda self: type(self).__name__
                return cls

            def joined(cls):
                return type(cls.__name__, (cls, Donor), {})
            """
        },
        after={
            "app.py": """
            from makers import FillingSingleton, Singleton, joined, shown

            class One(metaclass=Singleton):
                def run(self):
                    self._instance
                    self.give()  # expect: unknown-attribute

            class Filled(metaclass=FillingSingleton):
                def run(self):
                    self.give()

            @shown
            class Shown:
                def run(self):
                    self.give()  # expect: unknown-attribute

            @joined
            class Joined:
                def run(self):
                    self.give()

            def gather(more):
                found = []
                found += more
                found.append(1)
                found.give()  # expect: unknown-attribute
            """
        },
    )
