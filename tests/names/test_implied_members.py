import pytest

RECORDS = """
    from collections import namedtuple
    from dataclasses import dataclass
    from typing import NamedTuple
    import attrs
    from pydantic import BaseModel

    @dataclass
    class Job:
        status: str = ""

    @dataclass(frozen=True)
    class Point:
        x: int

    @dataclass(frozen=True)
    class Point3(Point):
        z: int

    @attrs.define
    class Box:
        width: int

    class Pair(NamedTuple):
        left: int

    Row = namedtuple("Row", "key")

    class User(BaseModel):
        name: str

    class Loose(BaseModel, extra="allow"): ...

    class Source: ...

    class Listing(Source):
        def __getitem__(self, index): ...
"""


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_operators(project, engine):
    user = """
        from records import Job, Source, User

        def use(job: Job, user: User, source: Source, count: int):
            source[0], count[0], [field for field in user]
            user["name"]  # expect: unknown-attribute
            len(job)  # expect: unknown-attribute
            for step in job:  # expect: unknown-attribute
                pass
            with job:  # expect: unknown-attribute
                pass
    """
    before = {"records.py": RECORDS, "factlint.toml": f'engine = "{engine}"\n'}
    report = project.edit({"app.py": user}, before)

    assert report.findings[0].suggestions == (".name",)


def test_getattr_without_a_default(project):
    user = """
        from records import Job

        def use(job: Job, anything):
            getattr(job, "status"), getattr(job, "state", None), getattr(anything, "state")
            return getattr(job, "state")  # expect: unknown-attribute
    """
    project.edit({"app.py": user}, {"records.py": RECORDS})


def test_stores_that_fail_or_are_lost(project):
    user = """
        from records import Box, Job, Loose, Source, User

        def use(job: Job, user: User, loose: Loose, box: Box, source: Source):
            user.name = loose.nickname = source.note = job.seen = job.status = ""
            print(job.seen)
            user.nickname = ""  # expect: unknown-attribute
            box.height = 1  # expect: unknown-attribute
            job.state = "done"  # warn: unknown-attribute
    """
    project.edit({"app.py": user}, {"records.py": RECORDS})


def test_a_renamed_attribute_strands_its_writers(project):
    lib = "class Cache:\n    def __init__(self):\n        self.size = 1\n"
    user = (
        "from lib import Cache\nCache().note = 1\nCache().size = 2  # expect: unknown-attribute\n"
    )
    project.edit({"lib.py": lib.replace("size", "capacity")}, {"lib.py": lib, "app.py": user})


def test_the_fields_of_a_copy(project):
    user = """
        from dataclasses import replace
        import attrs
        from records import Box, Pair, Point, Row

        def use(point: Point, box: Box, pair: Pair, anything):
            replace(point, x=1, z=2), attrs.evolve(box, width=1), pair._replace(left=1)
            replace(anything, x=1)
            replace(point, y=1)  # expect: unknown-keyword
            attrs.evolve(box, height=1)  # expect: unknown-keyword
            pair._replace(right=1)  # expect: unknown-keyword
            Row(1)._replace(value=1)  # expect: unknown-keyword
    """
    project.edit({"app.py": user}, {"records.py": RECORDS})


def test_a_compiled_module_that_ships_its_source(project):
    user = """
        from lxml import etree
        from lxml.etree import LIBXSLT_COMPILED_VERSION, XMLSyntaxError
        from lxml.etree import XMLParseError  # expect: unknown-import

        etree.fromstring, etree.iterparse, etree.XPathEvalError
        etree.parse_string  # expect: unknown-attribute
    """
    project.edit({"app.py": user})


def test_a_typed_dict_is_no_relative_of_other_classes(project):
    lib = """
        from typing import TypedDict

        class Movie(TypedDict):
            title: str

        class Job: ...

        def use(job: Job):
            return job.title  # expect: unknown-attribute
    """
    project.edit({"lib.py": lib})


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_what_cannot_be_called(project, engine):
    user = """
        import datetime
        import httpx

        class Shape:
            area: int

        class Lazy(Shape):
            def area(self): ...

        def use(response: httpx.Response, shape: Shape):
            response.json(), shape.area(), datetime.datetime(2020, 1, 1)
            response.text()  # expect: unknown-attribute
            datetime(2020, 1, 1)  # expect: unknown-attribute
    """
    project.edit({"app.py": user}, {"factlint.toml": f'engine = "{engine}"\n'})


def test_adding_to_a_member_does_not_make_it(project):
    lib = """
        class Counter:
            def __init__(self):
                self.total = 0

            def add(self):
                self.total += 1
                self.count += 1  # expect: unknown-attribute
    """
    project.edit({"lib.py": lib})


def test_a_typed_dicts_key_is_no_attribute(project):
    lib = """
        from typing import TypedDict

        class Server(TypedDict):
            host: str

        class Settings(TypedDict):
            server: Server

        def use(server: Server, settings: Settings):
            server["host"], server.get("host"), settings["server"]["host"]
            server.host  # expect: unknown-attribute
            settings["server"]["address"]  # expect: unknown-key
    """
    assert project.edit({"lib.py": lib}).findings[0].suggestions == ('["host"]',)


def test_a_protocol_has_what_its_implementations_have(project):
    lib = """
        from typing import Protocol

        class Mailer(Protocol):
            def deliver(self, to): ...

        class Smtp:
            def deliver(self, to, copy=None): ...
            def connect(self): ...

        class Foreign(Protocol):
            def execute(self, query): ...

        class Log(Protocol):
            def info(self, message): ...

        class Quiet:
            def info(self, message): ...

        def use(mailer: Mailer, cursor: Foreign, log: Log):
            log.warning(""), log.info("", exc_info=True)
            mailer.deliver(to="", copy=""), mailer.connect(), cursor.fetchall()
            mailer.send("")  # expect: unknown-attribute
            mailer.deliver(recipient="")  # expect: unknown-keyword
    """
    project.edit({"lib.py": lib})


def test_remote_possibilities_do_not_excuse_a_member(project):
    lib = """
        class Refused(Exception):
            code = 1

        class Ticket:
            code = 1

        def first(key):
            if key:
                return Ticket()
            return None

        def use(items: list[int], error: Refused, table: dict):
            table.most_common(), error.code, error.args, first(1).code
            items.length  # expect: unknown-attribute
            error.reason  # expect: unknown-attribute
            first(1).status  # expect: unknown-attribute
    """
    project.edit({"lib.py": lib})


def test_a_quoted_class_must_exist_somewhere(project):
    lib = """
        def use(job: "Job", frame: "DataFrame"): ...
        def misuse(batch: "list[JobBatch]"): ...  # expect: undefined-name
    """
    project.edit({"lib.py": lib}, {"records.py": RECORDS})


def test_fields_and_slots_that_are_not_written_out(project):
    app = """
        from collections import namedtuple
        from dataclasses import dataclass, replace

        class Computed:
            __slots__ = [f"r{number}" for number in range(3)]

        class Written:
            __slots__ = ["r0"]

        @dataclass
        class Circle:
            radius: int

        @dataclass
        class Square:
            side: int

        def grow(shape: Circle):
            replace(shape, width=2)  # expect: unknown-keyword
            return replace(shape, side=2)

        grow(Square(1))
        namedtuple("Row", "a def", rename=True)(1, 2)._replace(_1=3)
        Computed().r1 = 1
        Written().r1 = 1  # expect: unknown-attribute
    """
    project.edit({"app.py": app})


def test_a_module_may_fit_a_protocol(project):
    app = """
        from typing import Protocol

        class Reader(Protocol):
            def load_rows(self): ...

        class Csv:
            def load_rows(self): ...

        def version(reader: Reader):
            return reader.VERSION
    """
    project.edit({"app.py": app}, {"plain.py": "VERSION = 1\ndef load_rows(): ...\n"})


def test_a_parameter_whose_elements_are_mapped_to_others(project):
    app = """
        class Stream:
            def clear_feed(self): ...

        STREAMS = {"home": Stream()}

        def clear(names: list[str], others: list[str]):
            names = [STREAMS[name] for name in names] if names else STREAMS.values()
            for stream in names:
                stream.clear_feed()
            for other in others:
                other.clear_feed()  # expect: unknown-attribute
    """
    project.edit({"app.py": app})
