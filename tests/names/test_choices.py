import pytest

EXPORT = """
    from dataclasses import dataclass
    from typing import Literal, overload

    Kind = Literal["csv", "json"]

    def export(kind: Kind | None = None, name: Literal["auto"] | str = "auto"):
        return {"csv": 1, "json": 2, "tsv": 3}[kind]

    def send(effort: Literal["low", "high"]):
        return print(effort)

    @overload
    def load(mode: Literal["text"]) -> str: ...
    @overload
    def load(mode: Literal["binary"]) -> bytes: ...
    def load(mode):
        return "" if mode == "text" else b""

    @dataclass
    class Report:
        kind: Kind
"""


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_literal_parameters(project, engine):
    user = """
        import pytest
        from lib import Report, export, send

        export("csv"), export(None, "any name"), Report(kind="json")
        export("tsv")  # the annotation lags behind the code
        export("xml")  # expect: unknown-choice
        export(kind="xml")  # expect: unknown-choice
        Report(kind="xml")  # expect: unknown-choice
        send("extreme")  # warn: unknown-choice
        export(3)
        with pytest.raises(LookupError):
            export("xml")
    """
    settings = {"lib.py": EXPORT, "factlint.toml": f'engine = "{engine}"\n'}
    report = project.edit({"app.py": user}, settings)

    assert set(report.findings[0].suggestions) == {"csv", "json"}


def test_a_test_may_try_a_wrong_choice(project):
    test = 'from lib import export\n\nexport("xml")  # warn: unknown-choice\n'
    project.edit({"tests/test_lib.py": test}, {"lib.py": EXPORT})


def test_the_choices_of_libraries_and_models(project):
    app = """
        from typing import Literal
        import pandas as pd
        from pydantic import BaseModel, ConfigDict, field_validator

        class Order(BaseModel):
            state: Literal["open", "paid"]

        class Lenient(BaseModel):
            state: Literal["open", "paid"]

            @field_validator("state", mode="before")
            def rename(cls, value):
                return value.replace("un", "")

        def join(frame: pd.DataFrame):
            frame.merge(frame, how="outer"), frame.to_dict("records"), Lenient(state="unopen")
            frame.merge(frame, how="full")  # expect: unknown-choice
            frame.to_dict("rows")  # expect: unknown-choice
            ConfigDict(extra="deny")  # expect: unknown-choice
            Order(state="shipped")  # expect: unknown-choice
    """
    project.edit({"app.py": app})


def test_a_removed_choice_strands_its_users(project):
    lib = """
        from typing import Literal

        def export(kind: Literal["csv", "xml"]):
            return {"csv": 1, "xml": 2}[kind]
    """
    user = 'from lib import export\nexport("csv")\nexport("xml")  # expect: unknown-choice\n'
    project.edit({"lib.py": lib.replace("xml", "json")}, {"lib.py": lib, "app.py": user})


def test_enums(project):
    enums = """
        from enum import Enum, auto

        class Color(str, Enum):
            RED = "red"

        class Lenient(Enum):
            RED = "red"

            @classmethod
            def _missing_(cls, value):
                return cls.RED

        class Counted(Enum):
            RED = auto()

        class Folding(type(Enum)):
            def __getitem__(cls, name):
                return super().__getitem__(name.upper())

        class Folded(Enum, metaclass=Folding):
            RED = 1
    """
    user = """
        from enums import Color, Counted, Folded, Lenient

        Color["RED"], Color("red"), Lenient("blue"), Folded["red"], Counted["RED"]
        Color["red"]  # expect: unknown-key
        Color("RED")  # expect: unknown-choice
        try:
            Color["BLUE"], Color("blue")
        except (KeyError, ValueError):
            pass
    """
    project.edit({"app.py": user}, {"enums.py": enums})


def test_a_choice_that_may_work_is_only_a_warning(project):
    app = """
        from typing import Annotated, Literal
        from pydantic import BaseModel, BeforeValidator, Field

        def align(side: Literal["left", "right"]):
            return {"left": "<", "right": ">"}.get(side, "^")

        def seconds(unit: Literal["day", "hour"]):
            return {"day": 86400, "hour": 3600}[unit.rstrip("s")]

        def scale(kind: Literal["linear", "log"]):
            if kind == "linear":
                return 1
            if kind == "log":
                return 2
            raise ValueError(kind)

        Initial = BeforeValidator(lambda text: text[0])

        class Grade(BaseModel):
            loose: Annotated[Literal["a", "b"], Initial] = "a"
            strict: Annotated[Literal["a", "b"], Field()] = "a"

        align("center")  # warn: unknown-choice
        seconds("days")  # warn: unknown-choice
        scale("square")  # expect: unknown-choice
        Grade(loose="alpha")
        Grade(strict="alpha")  # expect: unknown-choice
    """
    project.edit({"app.py": app})


def test_tk_takes_abbreviations(project):
    app = """
        import tkinter

        tkinter.Entry(state="disable")  # warn: unknown-choice
        tkinter.Entry(state="frozen")  # expect: unknown-choice
    """
    project.edit({"app.py": app})
