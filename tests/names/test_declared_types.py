"""What a receiver is given outweighs what it is declared as, and nothing less does."""

SHAPES = """
class Flat:
    def area(self): ...

class Solid:
    def volume(self): ...
"""
MISSING = {"pyproject.toml": '[project]\nname = "a"\ndependencies = ["not-here", "pytest"]'}


def test_a_wrong_annotation_yields_to_the_value(project):
    project.edit(
        before={
            "shapes.py": SHAPES,
            "main.py": "import app, shapes\napp.passed(shapes.Solid())\napp.Box(shapes.Solid())\n",
            "test_app.py": "import app, shapes\napp.faked(shapes.Solid())\n",
        },
        after={
            "app.py": """
            from shapes import Flat, Solid

            def passed(item: Flat):
                item.volume()
                item.lower()  # expect: unknown-attribute

            def faked(item: Flat):
                item.volume()  # expect: unknown-attribute

            def defaulted(item: Flat = Solid()):
                item.volume()

            def make() -> Flat:
                return Solid()

            class Box:
                def __init__(self, item: Flat):
                    self.item = item
                    self.lid = Flat()

                def size(self):
                    self.item.volume(), make().volume()
                    self.lid.volume()  # expect: unknown-attribute

            def rebound():
                item = Solid()
                item = Flat()
                item.volume()  # expect: unknown-attribute
            """
        },
    )


def test_a_context_manager_that_gives_itself_is_of_its_own_class(project):
    code = """
    class Base:
        def __enter__(self) -> "Base":
            return self

        def __exit__(self, *_): ...

    class Resident(Base):
        queue = ()

    class Lender(Resident):
        def __enter__(self) -> Base:
            return Base()

    with Resident() as own, Lender() as lent:
        own.queue
        lent.queue  # expect: unknown-attribute
    """
    project.edit({"app.py": code})


def test_what_a_test_parametrizes_or_patches(project):
    project.edit(
        before={"shapes.py": SHAPES + "\nclass Box:\n    lid = Flat()\n    base = Flat()\n"},
        after={
            "test_app.py": """
            from unittest.mock import Mock, patch

            import pytest

            from shapes import Box, Flat, Solid

            @pytest.mark.parametrize("label, kind", [("a", Solid), pytest.param("b", Solid)])
            def test_kinds(label: str, kind: str):
                kind.volume
                label.volume  # expect: unknown-attribute

            def test_patches():
                with patch.object(Box, "lid"):
                    Box.lid.assert_not_called()
                    Box.base.assert_not_called()  # expect: unknown-attribute

            def measure(loose: Flat, plain: Flat):
                loose.zork_anything
                plain.zork_anything  # expect: unknown-attribute

            measure(Mock(), Flat())
            """
        },
    )


def test_a_parameter_that_is_named_for_a_librarys_class(project):
    project.edit(
        before={"client.py": "from httpx import URL\n"},
        after={
            "app.py": """
            def host_of(url: str):
                return url.host

            def port_of(url: str):
                return url.port  # expect: unknown-attribute

            def show(request):
                host_of(request.url), port_of("http://a")
            """
        },
    )


def test_objects_of_a_missing_package_reach_other_files(project):
    main = """
    import not_here

    import handlers

    bot = not_here.Bot()
    handlers.passed(bot.session())
    handlers.annotated(bot.session())
    bot.on("message", callback=handlers.registered)
    handlers.plain(1)
    """
    project.edit(
        before={**MISSING, "main.py": main},
        after={
            "handlers.py": """
            def passed(session):
                session.zork_commit()

            def annotated(session: dict):
                session.zork_flush()

            def registered(event):
                event.zork_reply()

            def plain(value):
                value.zork_other()  # expect: unknown-attribute
            """
        },
    )


def test_fixtures_and_hosts_from_a_missing_package(project):
    project.edit(
        before=MISSING,
        after={
            "test_app.py": """
            import pytest

            @pytest.fixture
            def zork_server(zork_server):
                return zork_server

            @pytest.fixture
            def text():
                return input()

            def test_it(zork_server, text):
                zork_server.zork_last_request
                text.zork_lines()  # expect: unknown-attribute
            """,
            "signals.py": """
            import not_here

            class StopMixin:
                def stop(self):
                    self.zork_signal()

            class Plain:
                def stop(self):
                    self.zork_halt()  # expect: unknown-attribute
            """,
            "app.py": """
            import httpx

            class Client(httpx.Client):
                def _zork_old_hook(self):
                    super()._zork_old_hook()

                def zork_hook(self):
                    super().zork_hook()  # expect: unknown-attribute
            """,
        },
    )


def test_a_tests_own_classes(project):
    text = """
    class Dummy: ...

    class Runner:
        def start(self): ...

        class failures:
            def are_raised(self):
                self.start()  {}
                self.lower()  # expect: unknown-attribute

    def test_it(helper):
        given = Dummy()
        kept = Dummy()
        helper(given, "worker")
        given.worker
        kept.worker  # expect: unknown-attribute
    """
    project.edit({"tests/test_a.py": text.format("# expect: unknown-attribute")})
    project.write({"tests/test_a.py": None})
    project.edit({"tests/test_b.py": text.format("")}, {"requirements.txt": "pytest-relaxed\n"})


def test_a_parsed_version_and_a_manual_that_runs_its_listing(project):
    project.edit(
        before={"docs/usage.rst": 'exec(open("_examples/terms.py").read())\n'},
        after={
            "docs/_examples/terms.py": "Term([])\n",
            "docs/_examples/other.py": "Term([])  # expect: undefined-name\n",
            "app.py": """
            from importlib.metadata import version

            import httpx

            def connect(text):
                size = int(text)
                if size:
                    httpx.zork_new  # expect: unknown-attribute
                release = int(version("httpx").split(".")[0])
                if release > 1:
                    httpx.zork_new
            """,
        },
    )


def test_members_that_are_set_by_name(project):
    project.edit(
        before={
            "kit/__init__.py": "",
            "kit/units.txt": "zork_light = 299792458 m/s\n",
            "notes.txt": "zork_sound is planned\n",
            "kit/frames.py": """
            import sys

            def alias(table):
                sys._getframe(1).f_globals.update(table)

            def log(table): ...
            """,
            "kit/old.py": "from kit.frames import *\nalias({'Lock': 1})\nlog({'Event': 1})\n",
        },
        after={
            "app.py": """
            from kit import old

            class Frozen:
                def __init__(self):
                    object.__setattr__(self, "size", 1)
                    self.__secret = 1

            class Options:
                def __init__(self, **given):
                    for key, value in given.items():
                        setattr(self, key, value)

                def a(self): ...
                def b(self): ...
                def c(self): ...
                def d(self): ...

            class Meta(type):
                def __new__(cls, name, bases, members):
                    return super().__new__(cls, name, bases, {**members, "columns": []})

            class Table(metaclass=Meta):
                class Settings:
                    tokenizer = "plain"

                def options(self):
                    type(self).columns
                    Options(**vars(self.Settings)).tokenizer
                    Options().splitlines  # expect: unknown-attribute

                def slug(text):
                    return text.lower()

                slugs = [slug]

            def use(units, thing):
                Frozen().size, thing._Frozen__secret, units.zork_light, old.Lock
                Frozen().upper  # expect: unknown-attribute
                units.zork_sound  # expect: unknown-attribute
                old.Event  # expect: unknown-attribute
            """
        },
    )


def test_a_subclass_that_serves_any_name(project):
    project.edit(
        {
            "kit/__init__.py": """
            class Plain: ...
            class Closed: ...

            class Forwarding(Plain):
                def __getattr__(self, name):
                    return getattr(self.inner, name)

            def use(plain: Plain, closed: Closed):
                plain.as_tuple()
                Plain().as_tuple()  # expect: unknown-attribute
                closed.as_tuple()  # expect: unknown-attribute
            """,
            "test_kit.py": """
            from unittest.mock import Mock

            from kit import Closed

            class Fake(Closed, Mock): ...
            """,
        }
    )


def test_an_assignment_to_something_else_excuses_nothing(project):
    project.edit(
        {
            "app.py": """
            from decimal import Decimal
            from string import Template

            from django import forms

            class User:
                def save(self): ...

            class UserStore:
                def load(self): ...

            class Signup(forms.Form): ...

            def update(user: User, values):
                for key, value in values.items():
                    setattr(user, key, value)

            def clean(form, child):
                form.is_valid()
                form.cleaned = {"verified": True}
                child.load()
                child.parent = None

            User().verified, UserStore().parent
            UserStore().verified  # expect: unknown-attribute
            UserStore().cleaned  # expect: unknown-attribute
            Signup().splitlines  # expect: unknown-attribute
            Decimal(1).name  # expect: unknown-attribute
            Template("")._write  # expect: unknown-attribute
            """
        }
    )


def test_named_tuples_and_marked_test_classes_are_closed(project):
    project.edit(
        {
            "test_app.py": """
            from collections import namedtuple

            import pytest

            Point = namedtuple("Point", "x y")

            @pytest.mark.slow
            class TestPoints:
                def test_it(self, request):
                    request.cls.shared = 1
                    frame = request.param()
                    frame.columns = ["index"]
                    Point(1, 2).x, Point(1, 2)._asdict(), Point(1, 2).count(1), self.shared
                    Point(1, 2).lower  # expect: unknown-attribute
                    self.index  # expect: unknown-attribute
                    self.columns  # expect: unknown-attribute
            """
        }
    )


def test_a_namesake_of_a_missing_package_and_a_provoked_error(project):
    project.edit(
        before={
            "pyproject.toml": '[project]\nname = "a"\ndependencies = ["trio"]',
            **dict.fromkeys(["tests/__init__.py", "tests/trio/__init__.py", "tests/kit.py"], ""),
        },
        after={
            "tests/test_a.py": """
            import kit
            import trio

            trio.open_memory_channel(1)
            kit.open_memory_channel(1)  # expect: unknown-attribute

            class Broken:
                EXPECTED = "no attribute 'zork_wrong'"

                def run(self):
                    self.zork_wrong
                    self.zork_other  # expect: unknown-attribute
            """
        },
    )


def test_a_stub_alone_does_not_show_private_members(project):
    project.python = None
    code = """
    import graphlib

    graphlib.TopologicalSorter()._find_cycle()
    graphlib.TopologicalSorter().find_cycle()  # expect: unknown-attribute
    """
    project.edit({"app.py": code})


def test_files_that_are_never_run_are_not_passed_in_silence(project):
    text = "import os\nos.zork\n"
    project.commit({"tests/fixtures/old.py": text})
    report = project.edit({"tests/fixtures/sample.py": text, "app.py": "import os\n"})
    assert [(gap.path, "test data" in gap.reason) for gap in report.unchecked] == [
        ("tests/fixtures/sample.py", True)
    ]
