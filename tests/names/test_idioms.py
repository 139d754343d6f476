"""Valid idioms that an analyser doubts, each beside its faulty twin."""

from support.environments import environment_with


def test_a_subclass_chooses_the_class_that_its_base_makes(project):
    source = """
    from django.test import TestCase

    class ApiClient:
        def credentials(self): ...

    class ApiCase(TestCase):
        client_class = ApiClient

    class Api(ApiCase):
        def test_it(self):
            self.client.credentials()
            self.client.credential_set()  # expect: unknown-attribute

    class Plain(TestCase):
        def test_it(self):
            self.client.credentials()  # expect: unknown-attribute
    """
    project.edit({"tests/test_api.py": source})


def test_an_inherited_class_method_makes_the_class_that_it_is_called_on(project):
    source = """
    class Made:
        @classmethod
        def create(cls, **fields):
            return cls(**fields)

    class User(Made):
        def __init__(self, nick): ...

    class Post(Made):
        def __init__(self, title): ...

    User.create(nick="a")
    User.create(title="a")  # expect: unknown-keyword
    """
    project.edit({"app.py": source})


def test_members_that_a_class_gets_by_a_side_door(project):
    source = """
    from multiprocessing.managers import BaseManager
    import sqlalchemy as sa
    from sqlalchemy.orm import registry

    class Checked:
        def __set_name__(self, owner, name):
            self.slot = "_" + name

    class Getters(type):
        def __new__(mcs, name, bases, space):
            for field in space["fields"]:
                space[f"fetch_{field}"] = print
            return super().__new__(mcs, name, bases, space)

    class Parcel:
        girth = Checked()
        def read(self):
            type(self).last_read = self.__class__.first_read = self._girth
            self.girth_cm  # expect: unknown-attribute

    class Crate(metaclass=Getters):
        fields = ["girth"]

    class Jobs(BaseManager): ...
    class Order: ...

    Jobs.register("get_jobq")
    registry().map_imperatively(Order, sa.Table("o", sa.MetaData(), sa.Column("order_no")))
    Parcel.last_read, Parcel.first_read, Crate().fetch_girth(), Jobs().get_jobq(), Order().order_no
    Crate().fetch_girths()  # expect: unknown-attribute
    Jobs().get_jobqs()  # expect: unknown-attribute
    Order().order_nr  # expect: unknown-attribute
    Parcel().order_no  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_an_object_that_becomes_one_of_another_class(project):
    source = """
    class Opened:
        def drain(self): ...

    class Closed:
        def open(self):
            self.__class__ = Opened
            self.drain()
            self.drain_fully()  # expect: unknown-attribute

    class Factory:
        def __new__(cls):
            return Opened()

    class Plain:
        def __new__(cls):
            return super().__new__(cls)

    Factory().drain()
    Plain().drain()  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_types_that_an_analyser_only_picks(project):
    source = """
    import asyncio, subprocess
    from collections.abc import Callable

    class Options(dict):
        def __getattr__(self, name):
            return self[name]

    def tune(keep: Callable[[dict], bool], **ranges):
        return keep(Options(ranges))

    def run(**options):
        subprocess.check_output("ls", **options).decode()
        subprocess.check_output("ls", text=True).decode()  # expect: unknown-attribute

    tune(lambda chosen: chosen.depth > 1, depth=2)
    tune(lambda chosen: chosen.depth_cap > 1)  # expect: unknown-attribute
    sorted(["a"], key=lambda word: word.depth)  # expect: unknown-attribute
    asyncio.get_event_loop()._ready
    asyncio.get_event_loop()._ready_jobs  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_members_that_are_named_by_data(project):
    computed = """
    import argparse, collections, enum, sys

    Level = enum.Enum("Level", {word.upper(): word for word in sys.argv})
    Fixed = enum.Enum("Fixed", "LOW HIGH")
    Row = collections.namedtuple("Row", input())
    parser = argparse.ArgumentParser()
    for word in sys.argv:
        parser.add_argument(f"--with-{word}")

    Level.QUIETISH, Row().customer_zip, parser.parse_args().with_gzip_support
    Fixed.QUIETISH  # expect: unknown-attribute
    """
    tables = """
    import pandas as pd

    def total(sales_df, shop):
        sales_df.unit_cost_eur, sales_df.apply(lambda row: row.unit_cost_eur)
        sales_df.unit_cost_eur()  # expect: unknown-attribute
        shop.unit_cost_eur  # expect: unknown-attribute

    pd.read_csv(input()).resample("D").unit_cost_eur
    pd.read_csv(input()).loc[lambda rows: rows.unit_cost_eur > 1]
    """
    joined = """
    SETTINGS = dict(chore=dict(acks_late=bool()), crew=dict(lost_wait=float()))

    def declare(orm):
        class Pet:
            minder = orm.ForeignKeyField()
            collar = orm.CharField()
        orm.ForeignKeyField = None

    def use(conf, pet):
        conf.chore_acks_late, pet.minder_id
        conf.crew_acks_late  # expect: unknown-attribute
        pet.collar_id  # expect: unknown-attribute
    """
    project.edit({"computed.py": computed, "tables.py": tables, "joined.py": joined})


def test_a_class_that_is_named_for_a_missing_package(project):
    source = """
    class ZorkTarget:
        def write(self, client):
            client.upsert_zorks()

    class DiskTarget:
        def write(self, client):
            client.upsert_blocks()  # expect: unknown-attribute
    """
    project.edit({"app/targets.py": source}, {"tests/test_it.py": "import pyzork\n"})


def test_a_function_that_a_test_expects_to_fail(project):
    source = """
    import os, pytest

    def test_it():
        def refused():
            os.getcwd(1)

        def other():
            os.getcwd(1)  # expect: wrong-arguments

        pytest.raises(TypeError, refused)
        pytest.raises(KeyError, other)
    """
    project.edit({"test_it.py": source})


def test_subclasses_in_another_package_of_the_same_distribution(project):
    project.python = environment_with("matplotlib==3.11.2")
    source = """
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(subplot_kw={"projection": "3d"})
    axes.set_zlabel("z")
    axes.plot([0], [0], [0])[0].set_data_3d([1], [1], [1])
    axes.plot([0], [0], [0])[0].set_zlabel("z")  # expect: unknown-attribute
    """
    project.edit({"plot.py": source})


def test_only_members_are_suggested_for_a_member_of_an_enum(project):
    source = """
    import enum

    class Status(enum.Enum):
        OPEN = 1
        SHUT = 2
        def values(self): ...

    Status.VALUE  # expect: unknown-attribute
    """
    [finding] = project.edit({"app.py": source}).findings
    assert sorted(finding.suggestions) == ["OPEN", "SHUT"]


def test_what_the_project_relies_on_again_and_again_only_warns(project):
    old = """
    import json, os
    os.patched_in(), os.patched_in(), os.patched_in(), os.slip(), os.slip()
    os.getcwd(how=1), os.getcwd(how=2), os.getcwd(how=3), os.getcwd(why=1)

    class Page:
        status = 1
    def show(response: Page):
        response.status, response.status, response.status
    """
    new = """
    import os
    os.patched_in()  # warn: unknown-attribute
    os.slip()  # expect: unknown-attribute
    os.getcwd(how=4)  # warn: unknown-keyword
    os.getcwd(why=2)  # expect: unknown-keyword

    def show(response: str):
        response.status  # expect: unknown-attribute
    """
    project.edit({"new.py": new}, {"old.py": old})


def test_what_a_class_tells_type_checkers_and_older_libraries(project):
    source = """
    import datetime, pydantic
    from typing import TYPE_CHECKING

    class Loose(pydantic.BaseModel):
        if pydantic.VERSION > "2":
            model_config = {"extra": "allow"}

    class Served:
        if TYPE_CHECKING:
            def __getattr__(self, name): ...

    class Hidden:
        if not TYPE_CHECKING:
            def __getattr__(self, name): ...

    class Span: ...
    class AgeConverter: ...

    if TYPE_CHECKING:
        Span = datetime.datetime

    @print
    def mute(span: Span, age: AgeConverter):
        span.isoformat(), age.isoformat(), Loose().zork_level, Served().zork_level
        Hidden().zork_level  # expect: unknown-attribute
        get_ipython().run_zork_magic()

    def plain(age: AgeConverter):
        age.isoformat()  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_what_extensions_add_to_a_library(project):
    source = """
    import dataclasses, os
    from typing import TypedDict, Unpack
    from alembic import op
    from alembic.operations import Operations

    Operations.register_operation("sync_enums")

    def _borrow(target):
        for name in os.__all__:
            setattr(target, name, getattr(os, name))

    class System:
        def __init__(self):
            _borrow(self)

    def record(cls):
        return dataclasses.dataclass(cls)

    @record
    class Message:
        role: str

    class Reply(Message):
        def __init__(self, **fields):
            super().__init__(**fields)

    class Known(TypedDict):
        hidden: bool

    def command(kind, **kwargs: Unpack[Known]):
        return kind(kwargs)

    def aliased(kwargs):
        return kwargs.get("root_aliases")

    op.sync_enums(), System().getcwd(), Reply(role="a"), command(aliased, root_aliases=1)
    op.sync_enum()  # expect: unknown-attribute
    System().get_cwd_now()  # expect: unknown-attribute
    command(aliased, top_aliases=1)  # expect: unknown-keyword
    """
    project.edit({"app.py": source})


def test_names_that_outgrow_their_declaration(project):
    source = """
    import pydantic

    class Base(pydantic.BaseModel): ...

    class Item(pydantic.BaseModel):
        size: int

        @classmethod
        def of(cls, item: int):
            item = cls(size=item)
            return item.size

    class Broker:
        def __getattr__(self, name):
            if not name.startswith("do_"):
                raise AttributeError(name)
            return print

    def use(source: str, other: str, made: Base, item: Item, broker):
        with open(source) as source:
            source.readline()
        other.readline()  # expect: unknown-attribute
        made.keys, broker.do_zork()
        item.keys  # expect: unknown-attribute
        broker.go_zork()  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_classes_that_are_put_together_at_run_time(project):
    source = """
    import os, sys, unittest

    py = sys.version_info
    if py < (3, 0):
        os.getcwdu()
    os.getcwdu()  # expect: unknown-attribute

    class Template:
        def check(self):
            self.assertEqual(1, 1)

    class Alone:
        def check(self):
            self.assertEqual(1, 1)  # expect: unknown-attribute

    class Bunching(type):
        def __new__(mcs, name, bases, space):
            return super().__new__(mcs, name, bases, {"__init__": lambda self, **_: None})

    class Counting(type):
        def __init__(cls, *given):
            super().__init__(*given)

    class Point(metaclass=Bunching): ...
    class Line(metaclass=Counting): ...

    Case = type("Case", (Template, unittest.TestCase), {})
    Point(x=1)
    Line(x=1)  # expect: unknown-keyword
    """
    project.edit({"app.py": source})


def test_fields_and_elements_that_change_their_type(project):
    source = """
    import dataclasses, enum, pathlib

    class Columns(type): ...

    class Hero(metaclass=Columns):
        name: str

    @dataclasses.dataclass
    class Job:
        root: str
        name: str = ""
        def __post_init__(self):
            self.root = pathlib.Path(self.root)

    class Lower(enum.Enum):
        def _generate_next_value_(name, *others):
            return name.lower()

    def single(cls):
        return cls()

    @single
    class Registry:
        def add(self, item): ...

    class Saving:
        def save(self):
            super().save(self.session)

    Hero.name.desc(), Job("a").root.is_dir(), Registry.add(1)
    Hero().name.desc()  # expect: unknown-attribute
    Hero.name.descending_now()  # expect: unknown-attribute
    Job.name.desc()  # expect: unknown-attribute
    Job("a").name.is_dir()  # expect: unknown-attribute
    slots = [0] * 3
    slots[0] = "a"
    slots[0].upper()
    """
    project.edit({"app.py": source})


def test_a_library_passes_its_own_class_whatever_the_annotation(project):
    source = """
    from django.http import HttpRequest
    from flask.views import MethodView

    class Items(MethodView):
        def get(self, request: HttpRequest):
            request.view_args
            request.status_code  # expect: unknown-attribute

    def plain(request: HttpRequest):
        request.view_args  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_generated_messages_looked_up_versions_and_unread_mixins(project):
    source = """
    import os
    from importlib.metadata import metadata

    try:
        from zork import Mixin
    except ImportError:
        Mixin = object

    class Base:
        def __init__(self): ...

    class Mixed(Mixin, Base): ...
    class Plain(Base): ...

    def send():
        version = metadata("flask")["Version"]
        if int(version[0]) < 2:
            os.getcwd(old=True)
        Mixed(token=1)
        Plain(token=1)  # expect: unknown-keyword
    """
    other = """
    def send(reply):
        reply.zork_uptime
        reply.zork_up  # expect: unknown-attribute
    """
    project.edit(
        {"app.py": source, "other.py": other}, {"stats_pb2.py": r"DATA = b'\n\x0bzork_uptime\x18'"}
    )


def test_private_settings_callbacks_and_base_managers(project):
    source = """
    from django.db.models.manager import BaseManager

    class Tracker:
        def __init__(self):
            self.configure("zork_interval")

        def configure(self, name):
            setattr(self, f"_{name}", 1)

        def run(self, rows: BaseManager):
            self.reply = self.note = ""
            def receive(reply):
                self.reply = reply
            self._zork_interval, self.reply.text, rows.order_by("a")
            self._zork_period  # expect: unknown-attribute
            self.note.text  # expect: unknown-attribute
            rows.order_by_date()  # expect: unknown-attribute
    """
    server = "import grpc\ngrpc.server().add_zork_port()\n"
    manifest = '[project]\nname = "a"\ndependencies = ["django", "grpcio"]\n'
    project.edit({"app.py": source, "examples/grpc/hello.py": server}, {"pyproject.toml": manifest})


def test_a_factory_class_gives_what_its_metaclass_makes(project):
    source = """
    class Entry:
        def refresh(self): ...

    class Building(type):
        def __call__(cls, **fields):
            return cls.create(**fields)

    class Single(type):
        def __call__(cls):
            return super().__call__()

    class EntryFactory(metaclass=Building):
        create = Entry

        def after(self):
            self.refresh()

    class Settings(metaclass=Single):
        def after(self):
            self.refresh()  # expect: unknown-attribute

    def use(entry: EntryFactory):
        entry.refresh()
        entry.refresh_now()  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_the_commands_of_a_pipeline_can_be_chained(project):
    source = """
    class Client:
        def set(self) -> bool: ...
        def pipeline(self) -> "Client": ...
        def execute(self): ...

    Client().pipeline().set().execute()
    Client().set().execute()  # expect: unknown-attribute
    """
    project.edit({"app.py": source})


def test_tk_takes_the_start_of_an_option(project):
    app = """
        import tkinter

        def draw(canvas: tkinter.Canvas):
            canvas.create_rectangle(0, 0, 1, 1, tag="box")
            canvas.create_rectangle(0, 0, 1, 1, label="box")  # expect: unknown-keyword
    """
    project.edit({"app.py": app})
